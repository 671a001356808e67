"""Where heats are played: on this machine, or on a cluster."""
