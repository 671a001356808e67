"""TrueSkill and statistics as pure functions, and the one path by which standings are read."""
