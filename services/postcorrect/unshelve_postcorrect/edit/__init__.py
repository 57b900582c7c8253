"""The `edit` architecture: one pass gives each character a label, such as keep, delete, or replace by a string."""
