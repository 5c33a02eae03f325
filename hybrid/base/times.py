"""Times as people type and read them."""

import datetime
import re

_NUMBER = r"(\d{1,9}(?:[.,]\d{1,30})?(?:e[-+]?0?\d)?|\.\d{1,30})"
_CLOCK = re.compile(rf"(?:(?:(\d{{1,6}}):)?(\d{{1,6}}):)?{_NUMBER}", re.ASCII)
_UNITS = re.compile(
    rf"(?:{_NUMBER} ?h(?:ours?|rs?)? ?)?(?:{_NUMBER} ?m(?:in(?:ute)?s?)? ?)?(?:{_NUMBER} ?(?:s(?:ec(?:ond)?s?)?)?)?",
    re.ASCII,
)


def parse_time(text: str) -> float | None:
    """Seconds in `80.5`, `1:20.5`, `0:01:20,5` or `1m20.5s`; None if it is not a time."""
    text = text.strip().lower()
    match = _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)
    if not text or not match:
        return None
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    return 3600 * hours + 60 * minutes + seconds


def parse_day(text: str) -> str | None:
    """The first day of `2024`, `2024-03` or `2024-03-01`, with or without a time after it, in ISO form."""
    # Without marks a date has all its digits, so that a spreadsheet's count of days is not taken for one.
    marked = re.sub(r"^(\d{4})(\d\d)(\d\d)?(?!\d)", lambda parts: "-".join(filter(None, parts.groups())), text.strip())
    match = re.fullmatch(r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?))?)?(?:[T ].*)?", marked, re.ASCII)
    try:
        return match and datetime.date(*(int(part or 1) for part in match.groups())).isoformat()
    except ValueError:
        return None


def clock(seconds: float, decimals: int = 0) -> str:
    """`1:20`, or `1:01:20` from an hour on. Rounded down, as players do."""
    whole, fraction = divmod(int(seconds * 10**decimals + 1e-6), 10**decimals)
    hours, minutes, rest = whole // 3600, whole // 60 % 60, whole % 60
    text = f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text
