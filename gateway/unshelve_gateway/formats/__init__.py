"""Text, JSON, ALTO, PAGE and hOCR, read into the page model and written from it."""
