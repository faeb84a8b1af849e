"""The mail commands that belong to no game."""
