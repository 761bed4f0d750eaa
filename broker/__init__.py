"""The host's side: the public API, and the workers that it supervises. Nothing here parses a document."""
