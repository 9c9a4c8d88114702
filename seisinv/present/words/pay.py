"""Which classes count as pay."""

from seisinv.model.model import Model


def counted(model: Model) -> list[str]:
    """Name the classes that pay and those that do not, if they have names."""
    if not model.classes or model.classes[0].name is None:
        return []
    others = " or ".join(str(each.name) for each in model.classes if not each.pays)
    if not model.paying_classes:
        return [f"No class counts as pay: not {others}."]
    rest = f", and not {others}" if others else ", and no class stands for a zone that does not pay"
    return [f"Pay counts {' and '.join(model.paying_classes)}{rest}."]


def doubts(model: Model) -> list[str]:
    """Warn of each class that has to be told from others, and may or may not pay."""
    return [
        f"The name {each.name} does not say whether that class pays, and it is "
        f"{'' if each.pays else 'not '}counted as pay. Set zones.classes.{each.name}.pays to true "
        "or false."
        for each in model.classes
        if each.is_in_doubt and model.paying_classes != [each.name]
    ]
