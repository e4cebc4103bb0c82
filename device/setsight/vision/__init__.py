"""Picture in, Reading out: load, segment, crop, classify, decide, annotate."""
