"""Timed words from subtitle files, embedded tracks, broadcast captions and Whisper's JSON."""

from hybrid.media.subtitles.choice import subtitle_transcripts

__all__ = ["subtitle_transcripts"]
