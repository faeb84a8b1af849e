"""What the GM does to the game: adding and removing players, and his own commands."""
