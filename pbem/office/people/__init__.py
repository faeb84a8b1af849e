"""Members, applicants and readers."""
