"""Arrays on disk, asked for scores. Nothing here knows of video, models, queries or terminals."""
