"""The only place where a file is parsed. It runs in a confined process of its own."""
