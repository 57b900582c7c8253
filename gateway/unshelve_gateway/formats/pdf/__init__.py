"""The searchable PDF: the original images, under one invisible layer of text."""
