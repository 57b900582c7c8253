"""Images to lines to text, and the training of line recognizers."""
