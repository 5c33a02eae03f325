"""What a user can set. Flags, variables, the settings file and `Settings` are all made from these."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from hybrid.base.errors import UsageError, suggestion

type Options = Mapping[str, Any]


def _itself(value: Any) -> Any:
    return value


class Option(NamedTuple):
    """`scope` says how long a value holds: for one run, for the files of that run, or for the whole library.

    `check` gives the value's plain form or raises `UsageError`. `in_recipe` gives what of the value decides a
    part, and is None for an option that shapes only the indexes. With `for_each_file`, the value names something
    that is read once, and gives each path a value of its own.
    """

    name: str
    metavar: str
    help: str
    kind: type = str
    scope: Literal["run", "file", "library"] = "run"
    default: Any = None
    choices: tuple[str, ...] = ()
    check: Callable[[Any], Any] = _itself
    in_recipe: Callable[[Any], Any] | None = _itself
    for_each_file: Callable[[Any], Callable[[str], Any]] | None = None

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def read(self, value: object) -> Any:
        """The value that was meant, from a flag, a variable, the settings file or a program."""
        if self.kind is tuple:
            return self.check(tuple(map(self._chosen, self._names(value))))
        if self.kind is str:
            return self.check(self._chosen(self._text(value)))
        try:
            number = self.kind(str(value))
        except ValueError:
            noun = "a whole number" if self.kind is int else "a number"
            raise UsageError(f"{self.flag} must be {noun}, not {_shown(value)}.") from None
        if self.kind is int and number < 1:
            raise UsageError(f"{self.flag} counts from 1, so it cannot be {number}.")
        return self.check(number)

    def _text(self, value: object) -> str:
        text = value.__fspath__() if hasattr(value, "__fspath__") else value
        if not isinstance(text, str):
            raise UsageError(f"{self.flag} must be text in quotes, not {_shown(value)}.")
        if not text.strip():
            raise UsageError(f"{self.flag} cannot be empty.")
        return text

    def _names(self, value: object) -> list[str]:
        names = value.split(",") if isinstance(value, str) else value
        if not isinstance(names, list | tuple | set | frozenset) or not all(isinstance(name, str) for name in names):
            raise UsageError(f"{self.flag} must be a list of names in quotes, not {_shown(value)}.")
        return [name.strip() for name in names if name.strip()]

    def _chosen(self, text: str) -> str:
        if self.choices and text not in self.choices:
            raise UsageError(f"{text!r} is not one of the choices for {self.flag}.{suggestion(text, self.choices)}")
        return text


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else repr(value)
