"""From a tournament file and flags to `Settings`."""
