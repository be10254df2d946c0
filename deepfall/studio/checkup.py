"""Trying a provider before playing with it."""

from dataclasses import dataclass

from deepfall.llm.client import Client, Errand
from deepfall.llm.failures import ProviderError
from deepfall.llm.messages import Message, Request, Usage
from deepfall.llm.prices import cost_of
from deepfall.settings import Settings

# An hour at a steady pace: a turn a minute, and a roll (so a second call) every third turn.
CALLS_AN_HOUR = 80
TYPICAL_CALL = Usage(input_tokens=9000, cache_read_tokens=7000, cache_write_tokens=500, output_tokens=200)


@dataclass(frozen=True, slots=True)
class Checkup:
    model: str
    seconds: float


def try_model(client: Client, model: str, errand: Errand | None = None) -> Checkup:
    """One very short request. Raises `ProviderError`, with advice, if it does not work."""
    errand = errand or Errand()
    messages = (Message("system", "test", "Answer in one word."), Message("user", "test", "Say: ready"))
    try:
        for _ in client.stream(Request("test", model, messages, 64), errand, patient=False):
            pass
    except ProviderError as error:
        # A model that talks, or thinks, past so small a limit is still a model that works.
        if error.kind != "empty" and not (error.kind == "cut" and errand.calls[-1].reply):
            raise
    client.forget_window()  # Ollama reports it only once the model is loaded
    return Checkup(model, errand.calls[-1].seconds)


def hourly_cost(settings: Settings, model: str) -> str:
    cost = cost_of(TYPICAL_CALL, settings, model)
    if cost is None:
        return f"The price of {model} is unknown, so an hour's cost is too."
    if cost == 0:
        return "An hour of play costs nothing, unless your server charges."
    return f"An hour of play costs about ${cost * CALLS_AN_HOUR:.2f}."
