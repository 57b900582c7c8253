"""What comes in and what goes out: scans in every encoding, exports against their schemas, and speed."""
