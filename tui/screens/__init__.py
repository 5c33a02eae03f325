"""The screens. Each is one job, and calls only the public API of `hybrid`."""
