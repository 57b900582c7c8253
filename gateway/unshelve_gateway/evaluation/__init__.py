"""Error rates of any text against its ground truth."""
