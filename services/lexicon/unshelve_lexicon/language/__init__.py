"""N-gram models of a language: scoring, prediction, spelling and export."""
