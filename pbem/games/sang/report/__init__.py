"""What is published after a turn: the section of the issue, archive pages and the record."""
