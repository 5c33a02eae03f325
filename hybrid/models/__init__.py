"""Neural models: fetched, converted once, and run on OpenVINO or a GPU."""
