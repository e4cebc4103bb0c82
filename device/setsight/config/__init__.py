"""The settings, and the TOML file that holds them."""
