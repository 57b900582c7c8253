"""A project's language model: scoring, prediction and spelling."""
