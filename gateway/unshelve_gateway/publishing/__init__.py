"""The only things that answer without a key: documents that have been published."""
