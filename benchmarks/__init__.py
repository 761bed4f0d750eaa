"""Time midashi and its peers. Run `python -m benchmarks --help`."""
