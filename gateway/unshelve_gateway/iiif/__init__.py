"""IIIF: importing manifests, and writing ours."""
