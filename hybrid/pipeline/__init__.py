"""From files on disk to stored parts and indexes. It knows what a modality is, and none of them by name but shots."""
