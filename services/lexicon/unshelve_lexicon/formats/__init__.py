"""Dictionary files in and out: one module for each format."""
