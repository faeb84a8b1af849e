"""What a person's mail says. Nothing here changes anything, or believes anybody."""
