"""The ways to write twelve numbers. `search` tries each of them, and returns `Candidate`s."""
