"""HTML. Each kind of block is drawn by its macro in `templates/html_blocks/`."""
