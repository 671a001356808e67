"""From a BOT to a running process. All platform code is here."""
