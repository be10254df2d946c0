"""Reads prose for what it claims. Nothing here decides whether a claim is true."""
