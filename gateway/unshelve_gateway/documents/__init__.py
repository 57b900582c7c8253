"""Uploaded files, their pages, and the pages' text layers."""
