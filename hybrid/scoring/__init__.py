"""What every channel is given and gives back: a library at one moment, and a score for each of its shots."""
