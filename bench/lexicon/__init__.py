"""The figures of docs/lexicon.md and docs/spelling.md."""
