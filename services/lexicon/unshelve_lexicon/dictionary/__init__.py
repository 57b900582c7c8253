"""A project's dictionary: its entries, their index, and look-up."""
