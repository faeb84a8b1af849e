"""Plain text. Each kind of block is drawn by its macro in `templates/text_blocks/`."""
