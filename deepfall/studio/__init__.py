"""Tools for playtesters and prompt authors."""
