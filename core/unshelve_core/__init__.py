"""What two or more of the suite's programs need."""
