"""A round, from the filing of orders to the published issue."""
