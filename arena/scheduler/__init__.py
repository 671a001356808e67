"""From a tournament file to stored matches: tables, rotation, heats and resuming."""
