"""The narrator that needs no model: it reads the line, writes tags, and chooses whole sentences from tables."""

from deepfall.narrators.offline.narrator import OfflineNarrator

__all__ = ["OfflineNarrator"]
