"""A comparison as charts, and as one self-contained page."""

import html
import io
import os
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib.figure import Figure

from hybrid.base.errors import UsageError
from hybrid.base.places import given_path
from hybrid.evaluation.tables import table_text
from hybrid.formats.textfiles import printable
from hybrid.media.outputs import Spared, new_file, picture_mark
lazy from hybrid.evaluation.comparison import Comparison

_STYLE = """body{font:15px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;
color:#1c2127;background:#fff}
table{border-collapse:collapse;margin:1rem 0;font-variant-numeric:tabular-nums}
td,th{padding:.25rem .7rem;text-align:right}
th{border-bottom:2px solid #1c2127}tr:nth-child(even){background:#f2f4f7}
td:first-child,th:first-child{text-align:left}svg{width:100%;height:auto}"""


def _draw(comparison: Comparison, target: Path | io.StringIO, kind: str) -> None:
    with matplotlib.rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "svg.hashsalt": "hybrid"}
    ):
        figure = Figure((10, 8), layout="constrained")
        curves, bars = figure.subplots(2)
        topics, share = list(comparison.topics)[:100], 0.8 / len(comparison.curves)
        for at, (name, curve) in enumerate(comparison.curves.items()):
            curves.plot([tenth / 10 for tenth in range(11)], curve, marker="o", markersize=4, label=printable(name))
            bars.bar(
                [n - 0.4 + (at + 0.5) * share for n in range(len(topics))],
                [comparison.topics[topic][name] for topic in topics],
                share,
            )
        curves.set(xlabel="recall", ylabel="interpolated precision", ylim=(0, 1.03))
        curves.legend(frameon=False)
        bars.set(
            xlabel="topic" if len(topics) == len(comparison.topics) else "topic (the first 100)",
            ylabel=comparison.measure,
        )
        bars.set_xticks(
            range(len(topics)),
            list(map(printable, topics)),
            rotation=90 if len(topics) > 15 else 0,
            fontsize=9 if len(topics) < 50 else 6,
        )
        marked: dict[str, Any] = {"pil_kwargs": {"exif": picture_mark()}} if kind == "png" else {}
        figure.savefig(target, format=kind, dpi=150, **marked)


def save_report(
    comparison: Comparison, path: str | os.PathLike[str], *, force: bool = False, spare: Spared = ()
) -> None:
    """`.html` is the whole report; `.png`, `.svg` and `.pdf` are its charts. It never replaces one of `spare`."""
    path = given_path(path)
    if (kind := path.suffix.lower()[1:]) not in ("html", "png", "svg", "pdf"):
        raise UsageError(f"{path}: a report is .html, and charts are .png, .svg or .pdf.")
    with new_file(path, force=force, spare=spare) as draft:
        if kind != "html":
            _draw(comparison, draft, kind)
            return
        _draw(comparison, chart := io.StringIO(), "svg")
        measure = html.escape(comparison.measure)
        by_topic = [{"topic ": topic} | values for topic, values in comparison.topics.items()]
        notes = "".join(f"<li>{html.escape(printable(note))}</li>" for note in comparison.notes)
        draft.write_text(
            f"""<!doctype html><meta charset="utf-8"><title>Comparison of runs</title><style>{_STYLE}</style>
<h1>Comparison of runs</h1><p>{len(by_topic)} topics. Low and high bound the 95% bootstrap interval of {measure}.
Wins, losses and p are against the first run, by a paired randomisation test with Holm's correction.</p>
{table_text(comparison.summary, "html")}<ul>{notes}</ul>
{chart.getvalue()[chart.getvalue().index("<svg") :]}
<h2>Every pair</h2>{table_text(comparison.pairs, "html")}<h2>{measure} by topic</h2>{table_text(by_topic, "html")}
""",
            encoding="utf-8",
        )
