"""Every kind of frame source. `by_name.open_source` opens one from what `--source` says."""
