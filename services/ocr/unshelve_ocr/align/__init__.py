"""Pairing transcriptions with the lines that are found on their pages."""
