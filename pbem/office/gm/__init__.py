"""What a GM can do, defined once for mail, terminal and desk."""
