"""What was wrong with a setting, in the config's own terms, and what would mend it."""

import difflib
import re
from contextlib import suppress
from typing import Any

from seisinv.config.keys import all_keys
from seisinv.errors import printable

_NUMBER = r"[-+]?[0-9]*\.?[0-9]+"
_STANDARD_DEVIATION = ("sd", "std", "stdev", "sigma")
_OTHER_NAMES = {
    "var": "variance",
    "length": "range",
    "frequency": "ricker_hz",
    "freq": "ricker_hz",
    "hz": "ricker_hz",
    "dt": "step_ms",
    "start": "from",
    "end": "to",
    "bottom": "base",
    "p_no_zone": "prior",
}


def explain(message: str, values: Any) -> str:
    """Reword msgspec's complaint about some nested values."""
    cause, _, place = message.partition(" - at `")
    key = re.sub(r"^.*\$\.?|\[[\d.]+\]|`", "", place)
    if unknown := re.match(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        key = f"{key}.{unknown[1]}".lstrip(".")
        return unknown_key(key, value_at(values, key))
    if place.startswith("key"):
        return (
            f"{key or 'the config'} has a number for a key. Write decimals with a point, not a "
            "comma."
        )
    value = value_at(values, key) if key else values
    shown = "" if value is None else f" is {printable(repr(value))[:60]}"
    cause = printable(cause).replace("`", "").replace(" | null", "").replace("float", "a number")
    cause = (
        cause.replace(" | ", " or ").replace("got str", "got text").replace("or str", "or a word")
    )
    cause = cause.replace("array", "a list like [a, b]").replace("object", "`key: value` lines")
    if "enum" in cause and key in all_keys():
        cause = f"Expected one of {', '.join(all_keys()[key].words)}"
        cause += ", or a number" * all_keys()[key].is_continuous
    return f"{key or 'the config'}{shown}. {cause}. {_mended(key, value) or 'Correct that value.'}"


def value_at(values: Any, key: str) -> Any:
    for part in key.split("."):
        values = values.get(part) if isinstance(values, dict) else None
    return values


def unknown_key(key: str, value: Any = None) -> str:
    known, (section, _, name) = all_keys(), key.rpartition(".")
    if key in known:
        remedy = "In a file, indent the key under its section instead of joining them by a dot."
    elif name in _STANDARD_DEVIATION and f"{section}.variance" in known:
        remedy = f"Give its square as {section}.variance."
        with suppress(TypeError, OverflowError):
            remedy = f"Give its square: {section}.variance={value**2:.6g}."
    elif near := _near_keys(key):
        remedy = f"Did you mean {' or '.join(near)}? `seisinv keys` lists them all."
    else:
        remedy = "`seisinv keys` lists those that there are."
    return f"unknown key {printable(key)}. {remedy}"


def _near_keys(key: str) -> list[str]:
    known, (section, _, name) = all_keys(), key.lower().replace("-", "_").rpartition(".")
    name = _OTHER_NAMES.get(name, name)
    key = f"{section}.{name}".lstrip(".")
    if key in known:
        return [key]
    same_name = [each for each in known if each.endswith(f".{name}")]
    if same_name and not section:
        return same_name
    near = difflib.get_close_matches(key, known, 1, 0.8)
    return near or same_name or difflib.get_close_matches(key, known, 1, 0.6)


def _mended(key: str, value: Any) -> str | None:
    """How to write what the user most likely meant."""
    known, text = all_keys().get(key), str(value).strip()
    if known is None:
        return None
    if known.is_section:
        inside = [each for each in all_keys() if each.startswith(f"{key}.")]
        same_name = [each for each in all_keys() if each.endswith(f".{key}")]
        return f"It is a section: give a key, such as {' or '.join([*same_name, inside[0]])}."
    takes_pair = hasattr(known.kinds[0], "item_types")
    if takes_pair and (
        pair := re.fullmatch(rf"({_NUMBER}) *(?:[-,: ]|\.\.|to) *({_NUMBER})", text)
    ):
        return f"Write [{pair[1]}, {pair[2]}], in quotes on a command line."
    if takes_pair and re.fullmatch(_NUMBER, text):
        return f"For that one value, write [{text}, {text}]."
    if isinstance(value, list) and not (takes_pair or hasattr(known.kinds[0], "item_type")):
        return f"Give one value, or several as --vary {key}=a,b,c with no brackets."
    is_share = any(getattr(kind, "le", None) == 1 for kind in known.kinds)
    share = re.fullmatch(rf"({_NUMBER}) *(%?)", text)
    if share and (share[2] or (is_share and 1 < float(share[1]) <= 100)):
        return f"For {share[1]}%, write {float(share[1]) / 100:g}."
    if re.fullmatch(r"[-+]?\d+,\d+", text) and known.is_continuous:
        return f"Write {text.replace(',', '.')} for one value; --vary takes several."
    if with_unit := re.fullmatch(rf"({_NUMBER}) *(ms|m|s|m/s|ft|samples|deg)", text, re.IGNORECASE):
        if with_unit[2] == "m" and f"{key}_m" in all_keys():
            return f"For metres, set {key}_m={with_unit[1]}."
        return "Write the number alone, in the unit that `seisinv keys` gives."
    if text.lower() in ("yes", "no", "on", "off") and isinstance(known.default, bool):
        return "Write true or false."
    near = difflib.get_close_matches(text.lower(), known.words, 1)
    return f"Did you mean {near[0]}?" if near else None
