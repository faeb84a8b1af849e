"""What `pbem.toml` can say, and how it is read."""
