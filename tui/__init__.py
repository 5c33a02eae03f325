"""All that a person at a terminal touches: the commands and the screens."""
