"""Which frames are worth reading."""
