"""Which subtitle files a recording uses, when its copies have different ones beside them."""

import os
from collections.abc import Collection, Iterable, Sequence

from hybrid.base.limits import SUBTITLE_BYTES
from hybrid.base.stamps import digest_of, stamp_of
from hybrid.media.discover import Found
from hybrid.store.recordings import Sidecar


def sidecars_now(
    file: int, found: Sequence[Found], earlier: Sequence[Sidecar], copies: Collection[str], source: str
) -> list[Sidecar]:
    """Those beside the copies that were `found`, and those known beside its other `copies`.

    Where copies have different ones for a role, the one in use stays, unless another has just been edited.
    """
    known, seen = {one.path: one for one in earlier}, {item.path for item in found}
    every = [one for one in earlier if one.beside in copies and one.beside not in seen]
    every += [_read(file, path, item.path, known.get(path)) for item in found for path in item.subtitles]

    def merit(one: Sidecar) -> tuple[bool, bool, int]:
        is_edited = one.path in known and known[one.path].digest != one.digest
        return is_edited, one.digest in source.split(), int(one.stamp.split(":")[1])

    best = {_role(one): one.beside for one in sorted(every, key=merit)}
    return sorted(one._replace(chosen=best[_role(one)] == one.beside) for one in every)


def source_of(sidecars: Iterable[Sidecar]) -> str:
    return " ".join(sorted(one.digest for one in sidecars if one.chosen))


def _read(file: int, path: str, beside: str, known: Sidecar | None) -> Sidecar:
    """An unreadable file gets a marker for a digest, so that it is reported, and read again once it can be."""
    stamp = "0:0:0"
    try:
        stamp = stamp_of(path)
        if known and known.stamp == stamp:
            return known._replace(beside=beside)
        digest = digest_of(path)[:16] if os.path.getsize(path) <= SUBTITLE_BYTES else "huge"
    except OSError:
        digest = "unreadable"
    return Sidecar(file, path, beside, digest, stamp, chosen=False)


def _role(sidecar: Sidecar) -> str:
    """What its name adds to the recording's, such as `.en`."""
    own, recording = (os.path.splitext(os.path.basename(path))[0].casefold() for path in (sidecar.path, sidecar.beside))
    return own.removeprefix(recording)
