"""The rules once more, compiled by numba. `arena.game` is their statement, and tests/engine holds the two together.

Only `cache.py` can be imported without numba.
"""
