"""IIIF, publishing and batch clients: real libraries' manifests, and timings at two sizes."""
