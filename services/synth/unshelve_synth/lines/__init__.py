"""Rendered training lines."""
