"""What a project has learned: its models, its pipelines, and the choice of what reads a page."""
