"""Where clauses start and end."""

from deepfall.language.lexicon import IRREGULAR, base_verb
from deepfall.referee.prose.patterns import word_class
from deepfall.referee.prose.tokens import Token

_SUBJECTS = frozenset({"you", "he", "she", "who", "is", "are"})


def is_past(token: Token) -> bool:
    word = token.word
    present = word.endswith(("s", "ing")) or word in ("are", "am")
    return (
        word == "was"
        or (word.endswith("ed") and word not in word_class("not_past"))
        or (word in IRREGULAR and not present)
    )


def mark_clauses(tokens: list[Token]) -> list[Token]:
    tokens = [*tokens, Token(".")]
    clause = 0
    for at, token in enumerate(tokens):
        ends = not token.word[0].isalnum() or token.word in word_class("conjunctions")
        if (
            token.word == "then"
            and at
            and (tokens[at - 1].word in _SUBJECTS or "PERSON" in tokens[at - 1].keys)
        ):
            ends = False  # "you then draw"
        if ends:
            token.keys.add("END")
            clause += 1
        token.clause = clause
        if token.word.endswith("ly"):
            token.keys.add("LY")
        if ends or not token.plain:
            token.keys.add("BREAK")
        if not ends and (at == 0 or "END" in tokens[at - 1].keys or "OPENER" in tokens[at - 1].keys):
            opener = is_adverb(token) or token.word == "the"
            token.keys.update(
                ["OPENER"] if opener else ["START", "^FLOOR" if "FLOOR" in token.keys else f"^{token.word}"]
            )
    return tokens


def is_adverb(token: Token) -> bool:
    return token.word in word_class("adverbs") or (
        token.word.endswith("ly") and not token.ref and not base_verb(token.word)
    )
