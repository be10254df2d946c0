"""From theme tables to twelve floors and a contestant."""
