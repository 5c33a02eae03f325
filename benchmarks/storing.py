"""Recordings put straight into a library's store, as if they had been analysed."""

import json
from collections.abc import Mapping, Sequence

import hybrid
from hybrid.base.records import MediaInfo
from hybrid.formats.packing import pack
from hybrid.pipeline.current_parts import choose_current_parts, rename_recipes
from hybrid.pipeline.modality import Stretch
from hybrid.pipeline.recipes import own_options
from hybrid.store import parts, recordings
from hybrid.store.files import Copy


def findings_of(library: hybrid.Library) -> list:
    return [library.holdings.findings(one) for one in recordings.read_recordings(library.database).values()]


def store(library: hybrid.Library, name: str, info: MediaInfo, made: Mapping[str, Sequence[Stretch]]) -> None:
    """Its path does not exist, so it is offline. A modality that `made` leaves out found nothing."""
    database, holdings = library.database, library.holdings
    with database.transaction():
        file = recordings.new_recording(database)
        recordings.set_info(database, file, info)
        recordings.write_content(database, recordings.Content(name, file, 0, "{}"))
        recordings.place(database, Copy(f"/archive/{name}.mp4", file, name, ""))
        for modality in holdings.modalities:
            options = json.dumps(own_options(modality, holdings.options))
            part, stretches = parts.begin_part(database, file, modality.name, "", options), made.get(modality.name, ())
            for number, one in enumerate(stretches):
                parts.add_stretch(
                    database, part, number, pack(one.facts, one.arrays, compress=one.compress), one.stills
                )
            parts.finish_part(database, part, len(stretches), ())
        rename_recipes(holdings, file, parts.read_parts(database, file))
        choose_current_parts(holdings, file, anew=True)
