"""Short codes for long vectors. A scan of them finds the few rows that are worth scoring in full.

They keep the directions in which the vectors vary and that queries ask about. One bit for each value would be a
little shorter, and its errors for descriptions of pictures were nearly three times as large.
"""

from collections.abc import Mapping

import numpy as np

from indexes.vectors import byte_products, quantised

_WIDTH = 128


def fit(sample: np.ndarray, queries: np.ndarray) -> dict[str, np.ndarray]:
    """The `centre`, and the matrices that shorten `vectors` and `queries`. Each has a row for each value."""
    size, centre = sample.shape[1], sample.mean(0)
    # Other queries may point anywhere, so every direction counts a little.
    weights, axes = np.linalg.eigh(queries.T @ queries / len(queries) + 0.3 * np.eye(size) / size)
    weighed = (sample - centre) @ (into := axes * np.sqrt(weights))
    kept = np.linalg.eigh(weighed.T @ weighed)[1][:, -_WIDTH:]
    found = {"centre": centre, "vectors": into @ kept, "queries": axes / np.sqrt(weights) @ kept}
    return {name: values.astype(np.float32) for name, values in found.items()}


def shortened(projected: np.ndarray, basis: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The codes of vectors, given their products with `basis["vectors"]`."""
    codes, steps = quantised(projected - basis["centre"] @ basis["vectors"])
    return {"codes": codes.astype(np.int8), "steps": steps}


def rough_products(query: np.ndarray, basis: Mapping[str, np.ndarray], short: Mapping[str, np.ndarray]) -> np.ndarray:
    products = byte_products(short["codes"], (query @ basis["queries"])[None])[:, 0]
    products *= short["steps"]
    products += query @ basis["centre"]
    return products
