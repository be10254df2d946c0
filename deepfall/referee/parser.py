"""Splits a stream into prose and tags, forgiving what models really write.

Every decision rests only on text already seen and waits until it can be made for good, so the
result is the same however the stream is cut into chunks.
"""

import html
import re
from dataclasses import dataclass

from deepfall.referee.tags import SPECS, Tag
from deepfall.text import one_line, without_controls

MAX_TAG = 900
MAX_VALUE = 300

_QUOTES = "\"'“”‘’"
_ATTR = (
    r"""([\w-]++)\s*+[=:]\s*+(?:\\?["“”](.*?)\\?["“”]|['‘’](.*?)['‘’]|([^\s"'“”‘’<>\]]+?))"""
    r"""(?=\s*+,?\s*+(?:/?\s*+(?:>|&gt;|\]|$)|[\w-]++\s*+[=:]))"""
)
_ATTRS = re.compile(_ATTR, re.DOTALL)
_NAMES = "|".join(SPECS)
_START = re.compile(r"<|&|\[|`")
_OPENER = re.compile(
    rf"(?:<|&lt;)(?:\s*+(/)\s*+|[|!?｜]|\s++(?=(?:{_NAMES})\b\s*+(?:/|\w++\s*+=)))?([^\W\d][\w:.-]*+|--)"
    rf"|\[(?=(?:{_NAMES})\s*+(?:/\]|\w++\s*+=))()(\w+)",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(
    r"(?:<|&lt;|\[)\s*+[/|!?｜]?\s*+-?[\w:.-]*+\s*+(?:/|\w*+\s*+)\Z|&l?t?\Z", re.IGNORECASE
)
_STOP = re.compile(r">|&gt;|\]|\n[ \t]*\n|<(?=[/a-zA-Z])")
_OPEN_VALUE = re.compile(r"""=\s*+(?:["“][^"“”\n]*+|['‘](?:[^'’\n]|['’](?=\w))*+)\Z""")
_WRITTEN = re.compile(
    r"""(?:\s*+[\w-]++\s*+=\s*+(?:["“][^"“”\n]*+["“”]?|['‘][^'’\n]*+['’]?|[^\s]*+))*+(?:\s*+/)?"""
)
_FENCE = re.compile(r"```++[\w-]*+(?=\n|\Z)|`++")
_THOUGHTS = frozenset({"think", "thinking", "thought", "reasoning", "reflection", "scratchpad", "analysis"})
_ALIASES = {"name": ("item", "who"), "npc": ("who",), "amount": ("change",), "room": ("to",), "reason": ("for",),
            "target": ("who",), "user": ("from",), "message": ("text",), "parts": ("from",)}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Dropped:
    text: str  # an unknown or half-written tag


Piece = str | Tag | Dropped


class TagParser:
    def __init__(self) -> None:
        self._buffer = ""
        self._thought: re.Pattern[str] | None = None  # what will end the block being skipped

    def feed(self, chunk: str) -> list[Piece]:
        chunk = without_controls(chunk)
        if not (self._buffer or self._thought or _START.search(chunk)):
            return [chunk]
        self._buffer += chunk
        return self._drain(final=False)

    def close(self) -> list[Piece]:
        return self._drain(final=True)

    def _drain(self, *, final: bool) -> list[Piece]:
        text, at = self._buffer, 0
        pieces: list[Piece] = []
        while at < len(text):
            if self._thought:
                end = self._thought.search(text, at)
                if end is None:
                    at = max(at, len(text) - 24)  # keep enough to see a closing tag that is cut in two
                    break
                self._thought, at = None, end.end()
                continue
            start = _START.search(text, at)
            if start is None or start.start() > at:
                stop = start.start() if start else len(text)
                pieces.append(text[at:stop])
                at = stop
                continue
            window = text[at : at + MAX_TAG]
            read = self._markup(window, final=final or len(window) == MAX_TAG)
            if read is None:
                break
            at += read[0]
            if read[1] is not None:
                pieces.append(read[1])
        self._buffer = text[at:]
        return pieces

    def _markup(self, text: str, *, final: bool) -> tuple[int, Piece | None] | None:
        """How much of `text` is one piece of markup, and what it stands for. None to wait for more."""
        if fence := _FENCE.match(text):
            return None if not final and re.fullmatch(r"`++[\w-]*+", text) else (fence.end(), None)
        if not final and _UNDECIDED.match(text):
            return None
        opener = _OPENER.match(text)
        if opener is None:
            return (len(text), None) if text.strip() in ("<", "</") else (1, text[0])
        name = (opener[2] or opener[4]).lower()
        end = _tag_end(text, opener.end(), final=final)
        if end is None:
            return None
        size, closed = end
        if opener[1]:
            return size, None
        inside = text[opener.end() : size]
        paired = closed and not inside.removesuffix("&gt;").rstrip(">] ").endswith("/")
        if name in _THOUGHTS and paired:
            self._thought = re.compile(rf"(?:<|&lt;)/{name}(?:>|&gt;)", re.IGNORECASE)
            return size, None
        attrs = _attributes(name, inside) if closed else None
        if attrs is not None and paired and (body := SPECS[name].body) and body not in attrs:
            pair = re.match(rf"([^<]*+)</{name}>", text[size:], re.IGNORECASE)
            if pair:
                attrs[body], size = one_line(pair[1], MAX_VALUE), size + pair.end()
            elif not final and re.fullmatch(r"[^<]*+(?:</?\w*+)?", text[size:]):
                return None
        if attrs is None or not all(attrs.get(attr) for attr in SPECS[name].needs):
            return size, Dropped(one_line(text[:size], MAX_VALUE))
        return size, Tag(name, attrs)


def _tag_end(text: str, start: int, *, final: bool) -> tuple[int, bool] | None:
    """Where the tag stops, and whether it was closed. A bracket inside a quoted value does not close it."""
    fallback = None
    for stop in _STOP.finditer(text, start):
        mark, at = stop[0], stop.start()
        if mark == "]" and text[0] != "[":
            continue
        if mark[0] in "<\n":
            break
        if text[at - 1] == "/" or not _OPEN_VALUE.search(text, start, at):
            return stop.end(), True
        fallback = fallback or stop.end()
    else:
        if not final:
            return None
        at = len(text)
    if fallback:
        return fallback, True
    written = _WRITTEN.match(text, start, at)
    size = written.end() if written else start
    # A lone word before the end is the start of an attribute that was cut off.
    return (at if re.fullmatch(r"\s*+\w*+\s*+", text[size:at]) else size), False


def _attributes(name: str, inside: str) -> dict[str, str] | None:
    spec = SPECS.get(name)
    if spec is None:
        return None
    allowed = spec.needs + spec.takes
    attrs: dict[str, str] = {}
    for match in _ATTRS.finditer(inside):
        attr = match[1].lower()
        value = match[2] or match[3] or (match[4] or "").strip(_QUOTES)
        for meant in (attr, *_ALIASES.get(attr, ())):
            if meant in allowed and (clean := one_line(html.unescape(value), MAX_VALUE)):
                attrs.setdefault(meant, clean)
                break
    return attrs
