"""The concepts that can be named, and where their descriptions lie among picture embeddings."""
