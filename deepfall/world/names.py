"""Matching names as a reader would, and putting articles on them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from deepfall.world.state import Person

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_LINKS = frozenset({"of", "on", "with", "in", "for"})
FILLER = frozenset(
    {"a", "an", "the", "my", "your", "his", "her", "its", "their", "some", "that", "this", "and"}
)
TITLES = frozenset({
    "mr", "mrs", "ms", "miss", "mx", "dr", "sir", "dame", "lady", "lord", "rev", "reverend", "uncle",
    "auntie", "aunt", "big", "little", "young", "old", "captain", "councillor", "sister", "father",
})  # fmt: skip


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Lower case, unaccented, and neither possessive nor plural."""
    word = "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
    word = word.removesuffix("'s")
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in TITLES:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    return tuple(
        stem(word) for word in _WORD.findall(text.replace("’", "'")) if word.casefold() not in FILLER
    )


@lru_cache(maxsize=4096)
def heads(name: str) -> frozenset[str]:
    """The words that can stand for the whole: `twine` or `ball` for "ball of twine", `cutter` for "box cutter"."""
    parts = words(name)
    cut = next((i for i, word in enumerate(parts) if i and word in _LINKS), None)
    if cut is None:
        return frozenset(parts[-1:])
    return frozenset({parts[cut - 1], parts[-1]} if parts[cut] == "of" else {parts[cut - 1]})


def likeness(query: str, name: str) -> int:
    """How well `query` names the thing: 4 exactly, down to 1 by part of it, and 0 not at all."""
    asked, own = words(query), words(name)
    if not asked or not own:
        return 4 if query.strip() and query.strip() == name.strip() else 0
    if "".join(asked) == "".join(own):
        return 4
    if set(asked) <= set(own):
        return 3 if heads(name) & set(asked) else int(not set(asked) <= _LINKS)
    return 2 if set(own) <= set(asked) and heads(name) & heads(query) else 0


def find(query: str, things: Iterable[N]) -> N | None:
    """The thing that `query` names best. The earlier wins a tie."""
    best = max(things, key=lambda thing: likeness(query, thing.name), default=None)
    return best if best is not None and likeness(query, best.name) else None


def find_person(query: str, people: Iterable[Person]) -> Person | None:
    """By any part of the name, with or without a title, or else by role."""
    asked = set(words(query))
    bare = asked - TITLES or asked

    def score(person: Person) -> int:
        own, role = set(words(person.name)), set(words(person.role))
        if likeness(query, person.name) == 4:
            return 4
        if bare and bare <= own:
            return 3
        if bare and bare <= own | role and (bare & own or bare & heads(person.role)):
            return 2
        return int(person.kind == "boss" and bare - {"floor"} == {"boss"})

    best = max(people, key=score, default=None)
    return best if best is not None and score(best) else None


def is_plural(name: str) -> bool:
    head = re.split(r" (?:of|on|with|in|for) ", name)[0].split()[-1:]
    return bool(head) and stem(head[0]) != head[0].casefold() and head[0].endswith("s") and "'" not in head[0]


def the(name: str) -> str:
    return (
        name
        if name.lower().startswith(("the ", "a ", "an ", "one ", "someone", "somebody"))
        else f"the {name}"
    )


def an(name: str) -> str:
    if the(name) == name:
        return name
    if is_plural(name):
        return f"some {name}"
    vowel = re.match(r"(?i)(?!uni|use|eu|one)(?:[aeiou]|hour|honest|heir)", name)
    return f"{'an' if vowel else 'a'} {name}"


def called(person: Person) -> str:
    """Their name as it stands in the middle of a sentence."""
    return "the" + person.name[3:] if person.name.startswith("The ") else person.name
