"""Dictionaries, look-up, old spellings, language models, and the automata that decoders read."""
