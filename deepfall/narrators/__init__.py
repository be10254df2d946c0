"""Those who tell the story: a model, or the offline narrator. Both write the same tags."""
