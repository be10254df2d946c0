"""English as players type it: word lists, word forms, and what a line asks for."""
