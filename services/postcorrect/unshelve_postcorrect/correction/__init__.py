"""From a user's line to its correction, whatever the architecture: line, windows, decoder, guards, edits, boxes."""
