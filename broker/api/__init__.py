"""What hosts call: thin, typed wrappers that turn each call into a request and a job."""
