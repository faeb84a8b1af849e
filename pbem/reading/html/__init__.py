"""HTML mail as the lines that its writer saw."""
