"""What an archive answers for: its originals, and the order, labels and scans of its pages."""
