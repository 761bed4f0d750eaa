"""What the broker and the worker agree on. Nothing here parses a document or talks to a process."""
