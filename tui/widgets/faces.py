"""Faces as the pages of a gallery."""

from collections.abc import Sequence
from dataclasses import replace

import hybrid
from tui.widgets.pages import Pages
from tui.widgets.picture import Still


def pages_of_faces(library: hybrid.Library, faces: Sequence[hybrid.Face]) -> Pages:
    """Each is a hit of its shot, whose rank is its place among them."""

    def fetch(limit: int, offset: int) -> list[hybrid.Hit]:
        some = enumerate(faces[offset : offset + limit], offset + 1)
        return [replace(hit, rank=rank, time=face.time) for rank, face in some for hit in library.moments([face.shot])]

    def picture(library: hybrid.Library, hit: hybrid.Hit) -> Still | None:
        image = library.people.picture(faces[hit.rank - 1])
        return Still(image) if image else None

    return Pages(fetch, len(faces), picture)
