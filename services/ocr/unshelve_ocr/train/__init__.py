"""Learning a book. Only the subprocess of a run imports this package, since it needs torch."""
