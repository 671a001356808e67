"""Guests and open tables. A person is one more kind of player for the same referee."""
