"""Tells what the sender wrote now from quotes, earlier mail, signatures and our own print."""
