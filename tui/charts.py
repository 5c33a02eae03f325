"""A comparison of runs, drawn in characters."""

from rich.text import Text

import hybrid
from tui.output import cell, console, show_table
lazy from hybrid import evaluation

_COLOURS = ("blue", "yellow", "green", "red", "magenta", "cyan")
_SIGNS = "●■▲◆✚○"
_HEIGHT, _STEP = 10, 6
_MOST_TOPICS = 60


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(round(8 * width * min(max(share, 0), 1)), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(width)


def _curves(curves: dict[str, list[float]]) -> Text:
    grid = [[Text(" ") for _ in range(10 * _STEP + len(curves))] for _ in range(_HEIGHT + 1)]
    legend = Text("     ")
    for at, (name, curve) in enumerate(curves.items()):
        sign = Text(_SIGNS[at % 6], _COLOURS[at % 6])
        legend += Text.assemble(sign, f" {hybrid.printable(name)}  ")
        for tenth, precision in enumerate(curve):
            # Each run has its own column at a recall level, so equal values do not hide each other.
            grid[_HEIGHT - round(precision * _HEIGHT)][tenth * _STEP + at] = sign
    lines = [Text.assemble(f"{1 - row / _HEIGHT:.1f} │", *cells) for row, cells in enumerate(grid)]
    axis = Text("    └" + "─" * len(grid[0]) + "\n     " + "".join(f"{tenth / 10:<{_STEP}.1f}" for tenth in range(11)))
    return Text("\n").join([Text("Precision by recall", "bold"), *lines, axis, legend])


def show_comparison(comparison: evaluation.Comparison) -> None:
    for title, rows in (
        (f"Runs: low and high bound {comparison.measure} at 95%; wins are against the first", comparison.summary),
        ("Pairs", comparison.pairs),
    ):
        if rows:
            show_table([{name: cell(name, value) for name, value in row.items()} for row in rows], title)
            print()
    console().print(_curves(comparison.curves), "")
    topics = list(comparison.topics.items())[:_MOST_TOPICS]
    top = max(1.0, *(value for _, row in topics for value in row.values()))
    bars: list[dict[str, str | Text]] = [
        {"topic": hybrid.printable(topic)}
        | {
            name: Text.assemble((bar(value / top, 7), _COLOURS[at % 6]), f" {value:.2f}")
            for at, (name, value) in enumerate(row.items())
        }
        for topic, row in topics
    ]
    print()
    show_table(
        bars,
        f"{comparison.measure} by topic"
        + (f" (the first {_MOST_TOPICS})" if len(topics) < len(comparison.topics) else ""),
    )
