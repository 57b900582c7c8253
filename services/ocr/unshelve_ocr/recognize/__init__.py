"""Reading the lines."""
