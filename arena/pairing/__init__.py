"""Who meets whom, in which seat and in which heat. It has no I/O."""
