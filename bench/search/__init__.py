"""How fast search answers in a large project."""
