"""Importing this registers Thousand with Gymnasium, as `gymnasium.make("arena.sdk.gymnasium:Thousand-v0")` does."""

import gymnasium

gymnasium.register("Thousand-v0", entry_point="arena.sdk:gymnasium_env")
gymnasium.register("Thousand-v1", entry_point="arena.sdk:gymnasium_env", kwargs={"relative_gifts": True})
