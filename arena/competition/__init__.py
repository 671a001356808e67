"""A stored tournament, a ladder, or a pool of them."""
