"""Text, tables and arrays on their way in and out of files."""
