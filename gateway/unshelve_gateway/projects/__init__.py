"""Projects: a name, a language and an orthography."""
