"""A project's dictionary, which the lexicon service keeps, joined with what the project's books show."""
