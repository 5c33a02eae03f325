"""The parts from which the screens are made."""
