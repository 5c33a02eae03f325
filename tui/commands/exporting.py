"""The command that takes moments away."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Exit, Option

import hybrid
from tui.commands.choosing import Limit, chosen_hits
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
            help="A reel (.mp4), timeline (.otio .edl .xml .fcpxml), playlist (.m3u .mpv.edl), page to send (.html), "
            "log (.md .csv), contact sheet (.png) or folder.",
        ),
    ],
    query: Annotated[list[str] | None, Argument(metavar="[QUERY]")] = None,
    basket: Annotated[
        bool, Option("--basket", help="Export a basket: the one named in place of QUERY, or the one in use.")
    ] = False,
    limit: Limit = None,
    pad: Annotated[
        float, Option(min=0, metavar="SECONDS", help="Add this many seconds before and after each moment.")
    ] = 0.0,
    words: Annotated[bool, Option("--words", help="Cut to the matching words, for a supercut.")] = False,
    captions: Annotated[bool, Option("--captions", help="Give clips and reels a subtitle track.")] = False,
    merge: Merge = True,
    per_file: PerFile = None,
    force: Force = False,
) -> None:
    """Write hits as clips, a reel, a timeline, a playlist, a page, a log or a contact sheet."""
    title = " ".join(query or ())
    if not (basket or query):
        raise hybrid.UsageError("Give either a query or --basket.")
    moments: Sequence[hybrid.Hit | hybrid.Clip]
    if basket:
        moments = library.baskets.moments(title := title or library.baskets.in_use)
    else:
        moments = chosen_hits(library.query(title, merge=merge or words, per_file=per_file), limit)
        if words and 0 < (wordless := sum(not hit.words for hit in moments)) < len(moments):
            say(f"Left out {plural(wordless, 'hit')} in which the words are not said.")
            moments = [hit for hit in moments if hit.words]
    written = hybrid.export(library, moments, target, pad=pad, words=words, captions=captions, title=title, force=force)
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
