"""Tries a model on the real prompt, to see whether it can write tags and how much it can read."""

from dataclasses import dataclass

from deepfall.engine.game import begin
from deepfall.llm.client import Client, Errand
from deepfall.llm.failures import ProviderError
from deepfall.llm.messages import Call, estimate_tokens
from deepfall.llm.templates import Templates
from deepfall.narrators.base import Beat
from deepfall.narrators.model import SMALLEST_WINDOW, ModelNarrator
from deepfall.referee.passage import Passage
from deepfall.studio.prompts import sample_beat

NEEDED = 2
CUT_SHORT = 0.4  # a server that counts less than this share of the prompt has dropped the rest


@dataclass(frozen=True, slots=True)
class Audition:
    tagged: int
    scenes: int
    context_window: int

    @property
    def guided(self) -> bool:
        return self.tagged < NEEDED

    def __str__(self) -> str:
        advice = "so it needs guided mode" if self.guided else "so it can narrate unguided"
        return f"It wrote the right tag in {self.tagged} of {self.scenes} scenes, {advice}."


def audition(client: Client, errand: Errand | None = None) -> Audition:
    errand = errand or Errand()
    first = sample_beat(1, "wait")
    world = first.draft.start
    scenes = {
        "take": f"pick up the {world.items_at(world.room.id)[0].name}",
        "move": f"go to {world.name_of(world.room.exits[0].to)}",
        "check": f"punch {world.here[0].name}",
    }
    narrator, tagged = ModelNarrator(client, Templates(client.settings.prompts)), 0
    for wanted, typed in scenes.items():
        beat = begin(world, typed, first.recent)
        beat.errand = errand
        tagged += wanted in _tags_written(narrator, beat)
        client.context_window = min(
            client.context_window, _tokens_read(errand.calls[-1]) or client.context_window
        )
    return Audition(tagged, len(scenes), client.context_window)


def _tags_written(narrator: ModelNarrator, beat: Beat) -> set[str]:
    passage = Passage(beat.draft)
    try:
        passage.pour(next(narrator.narrate(beat)))
    except ProviderError as error:
        if error.kind not in ("cut", "empty", "refused"):
            raise
    ruling = passage.finish()
    return {tag.name for tag in ruling.written} | ({"check"} if ruling.check else set())


def _tokens_read(call: Call) -> int | None:
    """How much of the prompt the server kept, if it silently cut it."""
    sent = sum(estimate_tokens(message.text) for message in call.prompt)
    read = call.usage.input_tokens
    return max(SMALLEST_WINDOW, read) if not call.estimated and 0 < read < sent * CUT_SHORT else None
