"""Confinement on Linux, and the filter on a build's network."""
