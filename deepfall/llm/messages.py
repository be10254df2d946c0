"""What goes to a model and what comes back."""

from dataclasses import dataclass, replace
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    section: str  # which part of the prompt this is, for the record
    text: str
    cache: bool = False  # the prompt up to here will be sent again unchanged


@dataclass(frozen=True, slots=True)
class Request:
    job: str
    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    schema: dict[str, Any] | None = None  # the reply must be JSON of this shape

    @property
    def system(self) -> list[Message]:
        return [message for message in self.messages if message.role == "system"]

    @property
    def dialogue(self) -> list[Message]:
        """Two messages running from one side are joined, since many chat templates insist on turns."""
        turns: list[Message] = []
        for message in self.messages:
            if turns and turns[-1].role == message.role:
                turns[-1] = replace(message, text=f"{turns[-1].text}\n\n{message.text}")
            elif message.role != "system":
                turns.append(message)
        return turns


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Stop:
    reason: Literal["done", "length", "refused"]


@dataclass(frozen=True, slots=True)
class Waiting:
    text: str  # what the player has to do before the reply can come


Chunk = str | Usage | Stop | Waiting


@dataclass(frozen=True, slots=True)
class Call:
    """The record of one request, whatever became of it."""

    job: str
    provider: str
    model: str
    prompt: tuple[Message, ...]
    reply: str
    outcome: str
    usage: Usage
    estimated: bool  # the provider never said what was used
    cost_usd: float | None  # None when the model's price is unknown
    seconds: float


def estimate_tokens(text: str) -> int:
    """Errs high for English, since it is used for budgets."""
    return len(text.encode("utf-8", "replace")) * 2 // 7 + 1


def as_text(messages: tuple[Message, ...]) -> str:
    return "\n\n".join(f"===== {message.role.upper()} =====\n{message.text}" for message in messages) + "\n"
