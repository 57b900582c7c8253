"""What each command does. Results go to standard output, and everything else to standard error."""
