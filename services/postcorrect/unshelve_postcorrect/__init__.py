"""Text to better text, and the training of correctors."""
