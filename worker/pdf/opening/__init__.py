"""From the bytes of a file to a parser that can read them: passwords, damage and repair."""
