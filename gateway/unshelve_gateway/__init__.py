"""The public API: keys, projects, documents and jobs."""
