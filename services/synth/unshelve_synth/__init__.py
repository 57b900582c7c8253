"""Pseudo-data: rendered lines and OCR noise."""
