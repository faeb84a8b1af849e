"""The public records: what they hold, and how `pbem verify` checks them."""
