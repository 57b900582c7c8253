"""The job that learns a book."""
