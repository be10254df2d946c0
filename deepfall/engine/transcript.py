"""Keeps what a turn has shown, and passes it to the front end as it comes."""

from deepfall.engine.output import Listener
from deepfall.referee.sentences import Sentence
from deepfall.referee.tags import Tag
from deepfall.store.records import Part, Told


class Transcript:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.parts: list[Part] = []
        self.told: list[Told] = []
        self.sentences: list[str] = []
        self.narration = ""

    def prose(self, sentence: Sentence, narrator: str) -> None:
        last = self.parts[-1] if self.parts else None
        continues = last is not None and last.kind == "prose" and last.narrator == narrator
        gap = "" if not self.narration else sentence.gap if continues else "\n\n"
        piece = Part("prose", gap + sentence.text, narrator)
        if last and continues:
            self.parts[-1] = Part("prose", last.text + piece.text, narrator)
        else:
            self.parts.append(Part("prose", sentence.text, narrator))
        self.narration += piece.text
        self.sentences.append(sentence.text)
        self._listener(piece)

    def show(self, part: Part) -> None:
        self.parts.append(part)
        self._listener(part)

    def repeat(self, other: "Transcript") -> None:
        """Show what was only rehearsed."""
        for part in other.parts:
            if part.kind == "prose":
                self.prose(Sentence(part.text, "\n\n"), part.narrator)
            elif part not in self.parts:
                self.show(part)

    def record(self, told: str, check: Tag | None = None, roll: str = "") -> None:
        """Keeps the tagged text for later prompts: one entry for each stretch between rolls."""
        earlier = self.told.pop().text if self.told and not self.told[-1].roll else ""
        if text := " ".join(filter(None, (earlier, told, str(check or "")))):
            self.told.append(Told(text, roll))
