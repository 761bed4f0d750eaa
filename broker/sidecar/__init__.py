"""`midashi serve`: the library as JSON-RPC 2.0 on stdin and stdout, for hosts that are not Python."""
