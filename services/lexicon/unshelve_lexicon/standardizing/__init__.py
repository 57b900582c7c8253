"""Old spelling to standard: by a table of rules, or as learned from examples."""
