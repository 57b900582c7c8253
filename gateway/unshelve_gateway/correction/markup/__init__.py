"""Correcting another engine's ALTO, PAGE or hOCR in place. All that is not corrected stays as that engine wrote it."""
