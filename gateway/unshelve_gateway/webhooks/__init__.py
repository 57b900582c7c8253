"""Telling other programs that something has happened, as Standard Webhooks specifies."""
