"""The config that repeats a run: writing it, and finding and checking its files when it is used."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from seisinv.config.parsing import format_yaml
from seisinv.config.schema import Settings
from seisinv.config.settings import to_plain
from seisinv.config.values import Source
from seisinv.config.version import FORMAT_VERSION, __version__
from seisinv.errors import OutputError
from seisinv.io.files import STANDARD_INPUT, is_stream, label
from seisinv.io.records import matrix_bytes
from seisinv.io.runs.fingerprint import SMALL_FILE_BYTES, Fingerprint, State
from seisinv.io.runs.folder import OutputFolder, read_manifest
from seisinv.io.runs.manifest import relative_path

_FILE_NAMES = {"wavelet.file": "wavelet", "prior.mean": "background"}


class UsedFile(Fingerprint, frozen=True, omit_defaults=True):
    """An entry of `run.files`."""

    was_at: str | None = None


def config_text(settings: Settings, folder: OutputFolder, command: str, inputs: list[str]) -> str:
    """The resolved settings, with paths that count from the folder.

    Arrays become files there. So do small results of other runs, which a rerun would change.
    """
    files: dict[str, UsedFile] = {}

    def refer_to(path: Path) -> str:
        if is_stream(path):
            return "/dev/stdin" if path == STANDARD_INPUT else str(path.absolute())
        name = relative_path(path, folder.path)
        if path.is_file():
            files[name] = _used(path, str(path.resolve()))
        return name

    def store(key: str, source: Source) -> Any:
        if isinstance(source.value, float):
            return source.value
        if source.path and not _is_small_result(source.path):
            return refer_to(source.path)
        suffix = source.path.suffix if source.path else ".txt"
        file = folder.new_file(_FILE_NAMES.get(key, key) + suffix)
        if source.path:
            shutil.copyfile(source.path, file)
        else:
            file.write_bytes(matrix_bytes(source.value.reshape(len(source.value), -1)))
        files[file.name] = _used(file, None)
        return file.name

    values = to_plain(settings, store)
    values["run"] = {
        "format": FORMAT_VERSION,
        "version": __version__,
        "command": command,
        "inputs": [refer_to(Path(name)) if Path(name).is_absolute() else name for name in inputs],
        "files": msgspec.to_builtins(files),
    }
    return format_yaml(values)


def _used(path: Path, was_at: str | None) -> UsedFile:
    return UsedFile(**msgspec.structs.asdict(Fingerprint.of(path)), was_at=was_at)


def _is_small_result(path: Path) -> bool:
    """What `synth` writes is data, for its user to edit, and no result."""
    try:
        manifest = read_manifest(path.parent)
    except OutputError:
        return False
    if manifest is None or manifest.command == "synth" or path.name not in manifest.files:
        return False
    return path.stat().st_size <= SMALL_FILE_BYTES


class ConfigFiles:
    """The files of one config, with what its `run` section knows of them."""

    def __init__(self, config: Path, run: Any) -> None:
        self._config = config
        try:
            self._used = msgspec.convert(run["files"], dict[str, UsedFile])
        except (TypeError, KeyError, msgspec.ValidationError):
            self._used = {}

    def locate(self, name: Path) -> Path:
        """Relative to the config or, if the config has moved without it, where the file was."""
        path, used = self._config.parent / name.expanduser(), self._used.get(name.as_posix())
        if not path.exists() and used and used.was_at and Path(used.was_at).exists():
            return Path(used.was_at)
        return path

    def changes(self, paths: Iterable[Path]) -> list[str]:
        """A warning for each of these files that is not as it was when the config was saved."""
        known = {self.locate(Path(name)).resolve(): used for name, used in self._used.items()}
        lines = []
        for path in dict.fromkeys(paths):
            used = known.get(path.resolve())
            state = used.state_of(path) if used and path.is_file() else State.SAME
            since = f"since {label(self._config)} was saved"
            if state is State.CHANGED:
                lines.append(f"{label(path)} has changed {since}, so that run is not repeated.")
            elif state is State.UNKNOWN:
                lines.append(
                    f"{label(path)} has a new date {since}. Its size and a sample of its bytes are "
                    "the same, as after a copy."
                )
        return lines
