"""What a mail does, with a file for each kind of sender."""
