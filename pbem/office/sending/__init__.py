"""Hands the outbox's letters to the mail server."""
