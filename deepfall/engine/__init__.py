"""One turn from input to commit, and undo, retry and fork. Every front end drives `Game`."""
