"""Low-level descriptors of pictures and their regions."""
