"""Rows as Markdown, LaTeX or HTML."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hybrid.formats.textfiles import printable

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_BOLD = {"markdown": "**%s**", "latex": r"\textbf{%s}", "html": "<b>%s</b>"}
_DAGGER = {"markdown": "†", "latex": r"$^\dagger$", "html": "†"}


class Marked(NamedTuple):
    """A cell that may be bold, and may carry a dagger."""

    value: object
    bold: bool = False
    dagger: bool = False


def _escaped(text: str, kind: str) -> str:
    if kind == "html":
        return html.escape(text)
    if kind == "markdown":
        return re.sub(r"[\\|*`\[\]<>&]|\b_|_\b", r"\\\g<0>", text)
    return re.sub(r"[\\~^<>&%$#_{}]", lambda mark: _LATEX.get(mark[0], "\\" + mark[0]), text)


def _cell(cell: object, kind: str) -> str:
    value, bold, dagger = cell if isinstance(cell, Marked) else Marked(cell)
    text = _escaped(
        "" if value is None else f"{value:.4f}" if isinstance(value, float) else printable(str(value)).strip(), kind
    )
    return (_BOLD[kind] % text if bold else text) + _DAGGER[kind] * dagger


def table_text(rows: Sequence[Mapping[str, Any]], kind: str, dagger_means: str = "") -> str:
    """Rows as `markdown`, `latex` (booktabs) or `html`. If any cell has a dagger, what it means stands below."""
    if not rows:
        return ""
    head, *body = [[_cell(cell, kind) for cell in line] for line in (rows[0], *(row.values() for row in rows))]
    has_dagger = any(isinstance(cell, Marked) and cell.dagger for row in rows for cell in row.values())
    legend = [f"{_DAGGER[kind]} {_escaped(printable(dagger_means), kind)}"] * has_dagger
    return {"markdown": _markdown, "latex": _latex, "html": _html}[kind](head, body, legend)


def _html(head: list[str], body: list[list[str]], legend: list[str]) -> str:
    lines = [
        "".join(f"<th>{cell}</th>" for cell in head),
        *("".join(f"<td>{cell}</td>" for cell in line) for line in body),
    ]
    return (
        "<table>"
        + "".join(f"<tr>{line}</tr>" for line in lines)
        + "</table>"
        + "".join(f"<p>{line}</p>" for line in legend)
    )


def _markdown(head: list[str], body: list[list[str]], legend: list[str]) -> str:
    first, *rest = ("| " + " | ".join(line) + " |" for line in (head, *body))
    return "\n".join([first, "|---|" + "--:|" * (len(head) - 1), *rest, *(f"\n{line}" for line in legend), ""])


def _latex(head: list[str], body: list[list[str]], legend: list[str]) -> str:
    # A row that began with a bracket or a star would be read as part of the line break before it.
    first, *rest = (re.sub(r"^[\[*]", r"{\g<0>}", " & ".join(line)) + r" \\" for line in (head, *body))
    below = [rf"\multicolumn{{{len(head)}}}{{l}}{{\footnotesize {line}}} \\" for line in legend]
    opening = rf"\begin{{tabular}}{{l{'r' * (len(head) - 1)}}}"
    return "\n".join([opening, r"\toprule", first, r"\midrule", *rest, r"\bottomrule", *below, r"\end{tabular}", ""])
