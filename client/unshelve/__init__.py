"""The Python client of an Unshelve gateway."""
