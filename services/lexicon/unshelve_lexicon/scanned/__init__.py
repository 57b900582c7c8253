"""From the lines of a digitized dictionary to its entries."""
