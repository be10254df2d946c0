"""Providers, retries, usage, prices and templates. Nothing here knows about the game."""
