"""What the game writes to one player: receipts, reminders and the manual."""
