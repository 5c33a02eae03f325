"""The day on which a recording was made, as its maker's calendar had it."""

import datetime
import os
import re

from hybrid.base.times import parse_day

_TIME = r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)[0-5]\d(?:\d{3})?"
_FORMS = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (
        r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_. ])(?P<month>\d\d)(?P=mark)(?P<day>\d\d)(?![\dp])",
        r"(?<!\d)(?P<year>(?:19|20)\d\d)年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        # Dashcams: 2023_1231_203000.
        rf"(?<!\d)(?P<year>20\d\d)_(?P<month>\d\d)(?P<day>\d\d)_{_TIME}(?!\d)",
        # Bare digits stand apart from others, and follow no letters but a recorder's own.
        r"(?<![a-z\d])(?P<maker>gmt|pxl_|vid|img|aud|mov|rec|record(?:ing)?|video|file|no|ev)?"
        rf"(?P<year>199\d|20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:[-_T ]?{_TIME}(?!\d)|(?![a-z\d]))",
        r"(?<=^ScreenRecording_)(?P<month>\d\d)-(?P<day>\d\d)-(?P<year>20\d\d)",
        # With the year last, only a day past the 12th says which is the month.
        r"(?<!\d)(?P<day>1[3-9]|[23]\d)(?P<mark>[-_.])(?P<month>\d\d)(?P=mark)(?P<year>(?:19|20)\d\d)(?![\dp])",
        r"(?<!\d)(?P<month>\d\d)(?P<mark>[-_.])(?P<day>1[3-9]|[23]\d)(?P=mark)(?P<year>(?:19|20)\d\d)(?![\dp])",
    )
]
_IDENTIFIER = re.compile(
    r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\[\d+\]|"
    r"(?:#|(?<![a-z])(?:id|sn|serial|order|invoice|ticket|ref|sku|version|pexels|vimeo)[-_ .]*)\d+(?![-_.]?\d)",
    re.IGNORECASE,
)
# Zoom and Pixel phones name their files by the time in Greenwich.
_IN_UTC = ("gmt", "pxl_")


def day_in_name(path: str | os.PathLike[str]) -> str:
    """The ISO day that a file's name states, or nothing."""
    name = _IDENTIFIER.sub(" ", os.path.basename(path))
    latest = datetime.date.today() + datetime.timedelta(days=1)
    for found in (found for form in _FORMS for found in form.finditer(name)):
        parts = found.groupdict()
        day = parse_day(found.expand(r"\g<year>-\g<month>-\g<day>"))
        if day and day <= latest.isoformat() and day != "1970-01-01":
            is_utc = (parts.get("maker") or "").lower() in _IN_UTC or name[found.end() :].startswith(("UTC", "Z"))
            return local_day(f"{day}T{parts['hour']}:{parts['minute']}Z") if is_utc and parts.get("hour") else day
    return ""


def local_day(stamp: str, offset: str = "") -> str:
    """The ISO day of a file's tag, or nothing. A time in UTC is moved by `offset`, or else into this machine's zone."""
    stamp = stamp.partition(";")[0].strip("\0 ")  # FFmpeg joins a tag that a file has twice
    day = parse_day(stamp) or ""
    # These are what a recorder with no clock writes.
    if len(stamp) > 4 and day in ("1904-01-01", "1970-01-01"):
        return ""
    # Midnight exactly is a day that was written as a time.
    if not stamp.endswith(("Z", "UTC")) or re.search(r"[T ]00:00:00(?:\.0+)? ?[ZU]", stamp):
        return day
    try:
        zone = datetime.datetime.strptime(offset, "%z").tzinfo if re.fullmatch(r"[-+][01]\d:?[0-5]\d", offset) else None
        return datetime.datetime.fromisoformat(re.sub(" ?UTC$", "Z", stamp)).astimezone(zone).date().isoformat()
    except ValueError, OverflowError, OSError:
        return day
