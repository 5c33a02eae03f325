"""Facts and arrays as bytes. There are no pickles, so reading someone else's library runs no code."""

import io
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np


def pack(facts: Any = None, arrays: Mapping[str, np.ndarray] | None = None, *, compress: bool = True) -> bytes:
    """zlib of a line of JSON, followed by each array in NumPy's format."""
    arrays, buffer = arrays or {}, io.BytesIO()
    buffer.write(json.dumps([facts, list(arrays)]).encode() + b"\n")
    for array in arrays.values():
        np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getbuffer(), 3 if compress else 0)


def unpack(data: bytes) -> tuple[Any, dict[str, np.ndarray]]:
    buffer = io.BytesIO(zlib.decompress(data))
    facts, names = json.loads(buffer.readline())
    return facts, {name: np.load(buffer, allow_pickle=False) for name in names}
