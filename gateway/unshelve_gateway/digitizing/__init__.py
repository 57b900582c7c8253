"""Reading pages: one at once, or many as a job."""
