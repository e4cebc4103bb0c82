"""A browser, a client and whole evenings, for driving the web view."""
