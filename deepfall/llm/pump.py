"""Runs a blocking stream on a thread, so that waiting for it can time out or be cancelled."""

import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Generic, TypeVar

from deepfall.errors import DeepfallError
from deepfall.llm.failures import Cancelled, ProviderError

T = TypeVar("T")
POLL_SECONDS = 0.05


class Pump(Generic[T]):
    def __init__(self, source: Callable[[Event], Iterator[T]]) -> None:
        self._queue: SimpleQueue[T | DeepfallError | None] = SimpleQueue()
        self._abandoned = Event()
        self._ended = False
        Thread(target=self._run, args=(source,), daemon=True).start()

    def read(self, silence: float, cancel: Event) -> Iterator[T]:
        deadline = time.monotonic() + silence
        while not self._ended:
            if cancel.is_set():
                raise Cancelled
            try:
                item = self._queue.get(timeout=POLL_SECONDS)
            except Empty:
                if time.monotonic() > deadline:
                    raise ProviderError("silent", "timed out") from None
                continue
            self._ended = item is None or isinstance(item, DeepfallError)
            if isinstance(item, DeepfallError):
                raise item
            if item is not None:
                yield item
                deadline = time.monotonic() + silence

    def close(self, drain_seconds: float = 0) -> list[T]:
        """Stop, with whatever more arrives in that time."""
        items: list[T] = []
        deadline = time.monotonic() + drain_seconds
        while not self._ended and (left := deadline - time.monotonic()) > 0:
            try:
                item = self._queue.get(timeout=left)
            except Empty:
                break
            if item is None or isinstance(item, DeepfallError):
                break
            items.append(item)
        self._abandoned.set()
        return items

    def _run(self, source: Callable[[Event], Iterator[T]]) -> None:
        try:
            for item in source(self._abandoned):
                if self._abandoned.is_set():
                    break
                self._queue.put(item)
        except DeepfallError as error:
            self._queue.put(error)
        except Exception as error:  # a garbled stream surfaces as whatever the SDK tripped over
            self._queue.put(ProviderError("cut", f"unreadable reply: {type(error).__name__}"))
        else:
            self._queue.put(None)
