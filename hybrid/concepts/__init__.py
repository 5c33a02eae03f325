"""Concepts, their detectors, and the model vectors that they span."""
