"""The command that takes moments away."""

from typing import Annotated

from typer import Argument, Exit, Option

import hybrid
from tui.commands.options import Force, Merge, OpenLibrary, PerFile, with_library
from tui.output import plural, say


@with_library()
def export(
    library: OpenLibrary,
    target: Annotated[
        str,
        Option(
            "-o",
            "--output",
            metavar="OUT",
            help="A reel (.mp4), timeline (.otio .edl .xml .fcpxml), playlist (.m3u .mpv.edl), sheet (.png .html) "
            "or folder.",
        ),
    ],
    query: Annotated[list[str] | None, Argument(metavar="[QUERY]")] = None,
    basket: Annotated[bool, Option("--basket", help="Export the basket from the screen, not a query.")] = False,
    limit: Annotated[
        int | None, Option("-n", "--limit", min=1, help="Export this many hits, good or not. Else up to 20 that match.")
    ] = None,
    pad: Annotated[float, Option(min=0, metavar="SECONDS", help="Handles on both sides.")] = 0.0,
    words: Annotated[bool, Option("--words", help="Cut to the matching words, for a supercut.")] = False,
    merge: Merge = True,
    per_file: PerFile = None,
    force: Force = False,
) -> None:
    """Write hits as clips, a reel, a timeline, a playlist or a contact sheet."""
    if basket == bool(query):
        raise hybrid.UsageError("Give either a query or --basket.")
    if query:
        results = library.query(" ".join(query), merge=merge and not words, per_file=per_file)
        hits = [hit for hit in results.hits(limit or (20 if results.is_ranked else None)) if hit.match or limit]
        if results.count and not hits:
            raise hybrid.HybridError("No good match, so nothing was exported. To export the nearest anyway, give -n.")
        written = hybrid.export(library, hits, target, pad=pad, words=words, force=force)
    else:
        written = hybrid.export(library, library.notebook.basket(), target, pad=pad, words=words, force=force)
    for skipped in written.skipped:
        say(f"Skipped {skipped}.")
    if len(written) == 1:
        say(f"Wrote {written[0]}.")
    elif written[0].parent == written[1].parent:
        say(f"Wrote {plural(len(written), 'clip')} to {target}.")
    else:
        clips = plural(len(written) - 1, "clip")
        say(f"Wrote {written[0]}, and {clips} in {written[1].parent}, as mpv cannot find those places by itself.")
    if written.skipped:
        raise Exit(1)
