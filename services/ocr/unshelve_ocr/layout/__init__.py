"""Finding the lines of a page, and their order."""
