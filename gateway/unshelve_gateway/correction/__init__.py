"""Training correctors, and correcting text that has no images."""
