"""The broadcast: the audience, and what the host says."""
