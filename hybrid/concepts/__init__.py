"""Labels, the detectors that learn from them, and the model vectors that concepts span."""
