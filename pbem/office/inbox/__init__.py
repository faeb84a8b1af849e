"""Incoming mail: who is believed, which handler gets it, and its one reply."""
