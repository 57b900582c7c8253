"""The words near a given one, by a weighted edit distance."""
