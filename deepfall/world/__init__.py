"""State, events, rules and dice. Nothing here reads a file or calls a model."""
