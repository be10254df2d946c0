"""Adds up a passage's claims, since one weak sign proves little and several prove a lot."""

from collections import Counter

from deepfall.referee.prose.claims import Claim
from deepfall.referee.prose.patterns import MAYBE, SURE
from deepfall.referee.prose.wishes import Wishes
from deepfall.referee.tags import Tag
from deepfall.world.draft import Draft
from deepfall.world.events import HpChanged

CHANGES = frozenset({"take", "drop", "give", "consume", "craft", "move", "unlock"})
_DEEDS = frozenset({"attack", "deal", "surrender", "speech", "walk_out"})
_OPPOSITE = {"success": "failure", "failure": "success"}


class Evidence:
    def __init__(self, wishes: Wishes) -> None:
        self._wishes = wishes
        self._totals: Counter[tuple[str, str]] = Counter()
        self._undone_at = -1

    def add_claims(self, claims: list[Claim], position: int) -> None:
        for claim in claims:
            self._totals[claim.kind, claim.about] += claim.weight
            if claim.kind == "undone":
                self._undone_at = position

    def add_tag(self, tag: Tag, *, on_player: bool) -> None:
        """Tags betray how the narrator thinks that a roll went."""
        down = tag["change"].startswith(("-", "−"))
        if tag.name in ("hp", "mood"):
            good = down != on_player if tag.name == "hp" else not down
            self._totals["success" if good else "failure", ""] += MAYBE
        elif tag.name in ("take", "find", "craft", "achievement"):
            self._totals["success", ""] += MAYBE

    def weight(self, claim: Claim, position: int, draft: Draft) -> int:
        """SURE, MAYBE, or 0 for a claim that the rest of the passage takes back."""
        total = self._totals[claim.kind, claim.about]
        if claim.kind in _OPPOSITE:
            total -= self._totals[_OPPOSITE[claim.kind], ""] + MAYBE
        elif claim.kind in CHANGES:
            failed = bool(draft.rolls) and not draft.succeeded and claim.kind in ("take", "craft")
            if self._undone_at >= position or failed:
                return 0
        elif claim.kind == "death":
            total += any(event.who == claim.about and event.change < 0 for event in draft.did(HpChanged))
        elif claim.kind in _DEEDS and self._wishes.vague and claim.kind in ("attack", "walk_out"):
            return MAYBE
        return max(0, min(SURE, total))
