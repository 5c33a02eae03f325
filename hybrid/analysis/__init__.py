"""From a file and settings to a record. Nothing here touches a library."""
