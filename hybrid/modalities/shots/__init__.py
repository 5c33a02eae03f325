"""Where shots begin and end, and which frames stand for them."""
