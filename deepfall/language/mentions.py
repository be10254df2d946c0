"""Finding the things and people that a few typed words refer to, typos and all."""

from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from deepfall.language.lexicon import FUNCTION_WORDS, VERBS
from deepfall.world.names import TITLES, N, heads, words
from deepfall.world.state import Person

_PRONOUNS = {"him": "he", "he": "he", "his": "he", "man": "he", "bloke": "he", "guy": "he",
             "her": "she", "she": "she", "woman": "she", "lady": "she"}  # fmt: skip
_ANYONE = frozenset({"them", "they", "person", "someone", "somebody", "anyone", "everyone", "everybody"})


def mentioned(text: str, things: Sequence[N]) -> list[N]:
    """In the order named. Each word counts for the one thing that it fits best."""
    said = _corrected(text, (word for thing in things for word in words(thing.name)))
    ranked = []
    for index, thing in enumerate(things):
        own = set(words(thing.name)) - FUNCTION_WORDS
        if shared := own.intersection(said):
            named = bool(heads(thing.name) & shared)
            ranked.append((-len(shared) - named, len(own) - len(shared), index, shared, named))
    found: list[tuple[int, N]] = []
    spent: set[str] = set()
    for *_, index, shared, named in sorted(ranked, key=lambda entry: entry[:3]):
        if shared - spent and (named or not found):
            found.append((min(map(said.index, shared - spent)), things[index]))
            spent |= shared
    return [thing for _, thing in sorted(found, key=lambda entry: entry[0])]


def person_named(text: str, people: Sequence[Person]) -> Person | None:
    """The first of them to be named, by name or else by role."""
    names = [set(words(person.name)) - TITLES - FUNCTION_WORDS for person in people]
    roles = [heads(p.role) | ({p.kind} - {"person"}) for p in people]
    said = _corrected(text, (word for own in (*names, *roles) for word in sorted(own)))
    for labels in (names, roles):
        for word in said:
            for person, own in zip(people, labels, strict=True):
                if word in own:
                    return person
    return None


def person_meant(text: str, people: Sequence[Person]) -> Person | None:
    """By name, role or pronoun. List the likeliest first."""
    if person := person_named(text, people):
        return person
    for word in text.lower().replace(",", " ").split():
        for person in people:
            if word in _ANYONE or (word in _PRONOUNS and person.pronoun in (_PRONOUNS[word], "")):
                return person
    return None


def _corrected(text: str, vocabulary: Iterable[str]) -> list[str]:
    known = list(dict.fromkeys(vocabulary))
    said = []
    for word in words(text):
        if len(word) > 4 and word not in known and word not in VERBS and word not in FUNCTION_WORDS:
            near = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
            word = near[0] if near and near[0][0] == word[0] else word
        said.append(word)
    return said
