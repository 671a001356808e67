"""Runs a program, and talks to Arena's own child processes."""
