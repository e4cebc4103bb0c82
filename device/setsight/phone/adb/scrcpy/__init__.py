"""A client for the server of scrcpy, versions 2 to 4."""
