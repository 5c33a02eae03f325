"""Taking moments away: as clips, a reel, a timeline, a playlist or a contact sheet."""
