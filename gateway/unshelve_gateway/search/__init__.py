"""Search: an index of our own words, which the database only narrows down, and hits with their boxes."""
