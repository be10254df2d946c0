"""The tags accepted so far in one passage, in the order in which they apply."""

from dataclasses import dataclass, replace

from deepfall.referee.faults import Illegal, NeedsRoll
from deepfall.referee.tags import Tag
from deepfall.referee.validator import apply_tag
from deepfall.world.draft import Draft


@dataclass(frozen=True, slots=True)
class Entry:
    tag: Tag
    position: int  # how many sentences came before it
    mended: bool = False


@dataclass(frozen=True, slots=True)
class Ledger:
    base: Draft
    draft: Draft
    entries: tuple[Entry, ...] = ()

    def add(self, entry: Entry) -> "Ledger":
        draft = apply_tag(self.draft, entry.tag)
        if draft is not self.draft:
            return Ledger(self.base, draft, (*self.entries, entry))
        # It changed nothing, but it may be the narrator's own tag for a change that was mended in its absence.
        for index, old in enumerate(self.entries):
            if old.mended and not entry.mended and old.tag.name == entry.tag.name:
                entries = (*self.entries[:index], replace(old, mended=False), *self.entries[index + 1 :])
                return replace(self, entries=entries)
        return self

    def mend(self, entry: Entry) -> "Ledger":
        """Add a missing tag at the latest point where it is legal: the mop is taken before the door is."""
        try:
            return self.add(entry)
        except Illegal:
            for index in reversed(range(len(self.entries))):
                if self.entries[index].tag.name in ("move", "descend", "leave"):
                    try:
                        return self.replayed([*self.entries[:index], entry, *self.entries[index:]])
                    except (Illegal, NeedsRoll):
                        continue
            raise

    def replayed(self, entries: list[Entry], *, forgiving: bool = False) -> "Ledger":
        ledger = Ledger(self.base, self.base)
        for entry in entries:
            try:
                ledger = ledger.add(entry)
            except (Illegal, NeedsRoll):
                if not forgiving:
                    raise
        return ledger
