"""Paths matched as people write them."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Callable


def plain_path(path: str) -> str:
    """A path without its letter case, its form of accents and its kind of slash."""
    return unicodedata.normalize("NFC", path.casefold()).replace("\\", "/")


def glob_matcher(pattern: str) -> Callable[[str], bool]:
    """Tests a path's name, its last folders or all of it, in any letter case. `*` crosses `/`."""
    pattern = plain_path(os.path.expanduser(pattern)).removeprefix("./")
    # Brackets in a pattern may be a class of letters, or just part of a name.
    forms = [prefix + form for form in (pattern, pattern.replace("[", "[[]")) for prefix in ("", "*/")]
    matches = re.compile("|".join(map(fnmatch.translate, forms))).match
    return lambda path: matches(plain_path(path)) is not None
