"""Incoming mail: what it says, whether it is believed, and its one reply."""
