"""A package, so that a dependency's stray `tests` folder cannot hide this one."""
