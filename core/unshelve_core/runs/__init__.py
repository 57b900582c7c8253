"""Runs: a service's long work, done in a subprocess, with its state and checkpoints in the store.

`PUT /v1/runs/{id}` starts a run, or resumes one that was interrupted, and otherwise only reports its state. So the
gateway waits for a run by repeating that call. `GET` reports, and `DELETE` cancels the run and removes its files.
"""
