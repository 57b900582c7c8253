"""From the files that people have to training pairs."""
