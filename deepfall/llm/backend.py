"""The little that a provider has to do."""

from collections.abc import Iterator
from threading import Event
from typing import Any, Protocol

from deepfall.llm.messages import Chunk, Request

Options = dict[str, Any]


class Backend(Protocol):
    """Failures are raised as `ProviderError`, with the server's own words as the message."""

    def options(self, request: Request) -> Options:
        """Parameters that help but are not needed. The client drops any that a server rejects."""

    def stream(self, request: Request, options: Options, abandoned: Event) -> Iterator[Chunk]: ...

    def models(self) -> list[str]: ...

    def context_window(self, model: str) -> int | None: ...
