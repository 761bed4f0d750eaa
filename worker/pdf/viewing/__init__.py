"""What a viewer asks of a PDF beside its headings: words, hits and pictures."""
