"""The zine's state, and the transaction in which it is read and changed."""
