"""One line that says why a library failed."""

import textwrap


def root_cause(error: BaseException) -> str:
    """The start of the first error in a chain. Torch and OpenVINO follow theirs with pages of advice."""
    while error.__cause__:
        error = error.__cause__
    # OpenVINO opens with the places in its own source that the error passed through.
    lines = [line for line in str(error).splitlines() if not line.startswith(("Exception from src", "Check '"))]
    words = textwrap.shorten(" ".join(lines), 300, placeholder=" …")
    return f"{type(error).__name__}: {words}" if words else type(error).__name__
