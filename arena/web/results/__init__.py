"""The pages of tournaments: rankings, bots, matches and replays."""
