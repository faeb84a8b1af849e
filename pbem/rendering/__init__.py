"""Turns letters and issues into mail, PDF and archive pages. Start reading at `printer.py`."""
