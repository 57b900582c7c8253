"""Word counts, automata and look-up."""
