"""The ways to train a detector. Each module has `fit` and `confidences`."""
