"""Deepfall: a language model narrates, and a rules engine decides what is true."""

__version__ = "0.1.0"
