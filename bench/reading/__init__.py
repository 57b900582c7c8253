"""Measures recognition through the commands and the HTTP API. docs/figures.md has the method and the figures."""
