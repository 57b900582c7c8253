"""Trains the two models that ship in the package, on text and pages that it makes up. See docs/recognition.md."""
