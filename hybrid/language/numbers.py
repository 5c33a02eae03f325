"""Spelled-out numbers, so that `2016` and "twenty sixteen" find each other."""

from collections.abc import Container

from text_to_num import find_numbers

_LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl", "da")


class _Form:
    __slots__ = ("_after_pause", "_form")

    def __init__(self, form: str, after_pause: bool) -> None:
        self._form, self._after_pause = form, after_pause

    def text(self) -> str:
        return self._form

    def nt_separated(self, previous: object) -> bool:
        return self._after_pause

    def not_a_number_part(self) -> bool:
        return False


def number_spans(forms: list[str], pauses: Container[int], language: str) -> list[tuple[int, int, str]]:
    """The start, end and digits of each run of forms that spells a number."""
    if language not in _LANGUAGES:
        return []
    spans: list[tuple[int, int, str]] = []
    for found in find_numbers([_Form(form, at in pauses) for at, form in enumerate(forms)], language, 0.0):
        start, digits = found.start, found.text
        if spans and language == "en" and spans[-1][2] in _CENTURIES and start not in pauses and digits.isdigit():
            between = forms[spans[-1][1] : start]
            if (between == [] and len(digits) == 2) or (between == ["oh"] and len(digits) == 1):
                start, _, century = spans.pop()
                digits = century + digits.zfill(2)
        spans.append((start, found.end, digits))
    return spans


_CENTURIES = [str(century) for century in range(11, 21)]
