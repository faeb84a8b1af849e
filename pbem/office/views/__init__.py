"""What the terminal and the desk show. Nothing here changes anything."""
