"""The figures of docs/correction.md."""
