"""Picture in, Reading out: load, locate, outline, crop, classify, decide, annotate."""
