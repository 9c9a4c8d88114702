"""The model on a result, which any function takes back in place of a config."""

import dataclasses

from msgspec.structs import replace

from seisinv.config.schema import Select, Settings
from seisinv.errors import ConfigError
from seisinv.model.model import Model


class RunModel(Model):
    """A model together with the settings that build it again, for these traces or others."""

    settings: Settings | None = None
    """It is no field, so a copy that `dataclasses.replace` has changed does not inherit it."""


def with_settings(model: Model, settings: Settings) -> RunModel:
    """Attach a run's settings to its model, without that run's selection of traces."""
    made = RunModel(**{each.name: getattr(model, each.name) for each in dataclasses.fields(model)})
    made.settings = replace(settings, select=Select())
    return made


def settings_of(model: Model) -> Settings:
    """Give the settings of a result's model, and refuse a model that no settings describe."""
    if not isinstance(model, RunModel) or model.settings is None:
        raise ConfigError(
            "This model was changed or built by hand. Pass result.model as it is, and give changes "
            'as options, such as set={"noise.variance": 0.1}.'
        )
    return model.settings
