"""Each kind of thing that is found in recordings. `table.py` lists them."""
