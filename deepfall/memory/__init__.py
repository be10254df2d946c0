"""What a model is told: the scene, the story so far, and as many recent turns as will fit."""
