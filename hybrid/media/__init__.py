"""Finding recordings and reading their pictures, sound and subtitles."""
