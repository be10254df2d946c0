"""Turning the player's words back on them."""

from deepfall.language.intents import Intent
from deepfall.language.lexicon import FUNCTION_WORDS
from deepfall.language.mentions import mentioned, person_named
from deepfall.narrators.offline.stage import Stage
from deepfall.text import listed
from deepfall.world.names import an, called, the
from deepfall.world.state import Item
from deepfall.world.words import TITLES, words

MAX_WORDS = 16
_PERSON = {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself", "am": "are",
           "i'm": "you're", "i've": "you've", "i'll": "you'll", "i'd": "you'd", "we": "you", "our": "your",
           "us": "you", "teh": "the"}  # fmt: skip


def all_of(items: list[Item]) -> str:
    return listed(the(item.name) for item in items)


def some_of(items: list[Item]) -> str:
    return listed(an(item.name) for item in items)


def noun_in(text: str) -> str:
    """The first noun phrase, without its article: "at my big red button please" gives "big red button"."""
    phrase: list[str] = []
    for word in text.replace(",", " , ").split():
        if (word not in FUNCTION_WORDS and word not in (",", "please")) or (word == "of" and phrase):
            phrase.append(word)
        elif phrase:
            break
    return " ".join(phrase[:5]).removesuffix(" of")[:50]


def told_back(stage: Stage, intent: Intent) -> str:
    """What follows "you": "lick my ladle" gives "lick your ladle", and "hug len" gives "hug Len"."""
    world = stage.world
    said = [_PERSON.get(word, word)[:30] for word in intent.rest.split()]
    if len(said) > MAX_WORDS:
        said = said[:MAX_WORDS]
        while said and said[-1] in FUNCTION_WORDS:
            said.pop()
    proper = {
        part.lower(): part
        for person in world.known
        for part in person.name.split()
        if part.lower() not in FUNCTION_WORDS | TITLES
    }
    rest = " ".join(proper.get(word, word) for word in said).rstrip(",")
    # Parser shorthand leaves the article out.
    if said and said[0] not in FUNCTION_WORDS and len(said) <= 3 and not FUNCTION_WORDS.intersection(said):
        person = person_named(rest, world.here)
        if person and set(words(rest)) <= set(words(f"{person.name} {person.role} {person.kind}")):
            rest = called(person)
        elif mentioned(rest, world.to_hand) or stage.scenery(rest):
            rest = the(rest)
    return f"{intent.verb[:30]} {rest}".strip()
