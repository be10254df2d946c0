"""The campaign file: one SQLite database with the log and the present world."""
