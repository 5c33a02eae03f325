"""The torch side of each model. Imported only to convert a model, or to run it on a GPU."""

CAUSE = "cause.txt"  # the file in which the converter says why it failed
