"""Fakes of what is wired to a Pi, which the real libraries run over."""
