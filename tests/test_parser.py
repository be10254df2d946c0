import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfall.referee.parser import TagParser
from deepfall.referee.tags import SPECS, Tag

MOP = Tag("take", {"item": "mop"})


def parse(text, size=None):
    parser = TagParser()
    size = size or len(text) or 1
    pieces = [piece for at in range(0, len(text), size) for piece in parser.feed(text[at : at + size])]
    pieces += parser.close()
    return " ".join("".join(p for p in pieces if isinstance(p, str)).split()), [
        p for p in pieces if isinstance(p, Tag)
    ]


@pytest.mark.parametrize("size", [None, 1, 3])
@pytest.mark.parametrize(
    ("markup", "tags"),
    [
        ('<take item="mop"/>', [MOP]),
        ("<take item='mop' />", [MOP]),
        ("<take item=“mop”>", [MOP]),
        ("<TAKE Item = mop>", [MOP]),
        ('< take item="mop" / >', [MOP]),
        ('<take item="mop"></take>', [MOP]),
        ("<take>mop</take>", [MOP]),
        ('<take name="mop"/>', [MOP]),
        ('&lt;take item="mop"/&gt;', [MOP]),
        ('[take item="mop"]', [MOP]),
        ('`<take item="mop"/>`', [MOP]),
        ('```xml\n<take item="mop"/>\n```', [MOP]),
        ("<chat text='don't > <3'/>", [Tag("chat", {"text": "don't > <3"})]),
        ('<chat from="a">so good</chat>', [Tag("chat", {"from": "a", "text": "so good"})]),
        ('<think>Give them a <take item="gun"/>.</think>', []),
        ('<sparkle level="9"/>', []),
        ("<!-- note -->", []),
        ("<take/>", []),
        ('<take item="mop"', []),
        ('<take item="mo\n\n', []),
    ],
)
def test_what_models_really_write(markup, tags, size):
    assert parse(f"Before. {markup} After.", size) == ("Before. After.", tags)


@pytest.mark.parametrize("ending", ["<", "<ta", "<take it", '<take item="mo', "</", "<think>and so"])
def test_a_reply_that_stops_inside_markup_shows_none_of_it(ending):
    assert parse(f"Before. {ending}") == ("Before.", [])


def test_ordinary_punctuation_is_left_alone():
    text = "3 < 4, fish & chips [sic] <3"
    assert parse(text, 1) == (text, [])


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_each_example_in_the_reference_parses_as_itself(spec):
    prose, (tag,) = parse(spec.example)
    assert (prose, str(tag)) == ("", spec.example)


FRAGMENTS = ["<", ">", "/", "/>", '"', "'", "=", " ", "\n", "take", "chat", "item", "text", "<think>", "</think>",
             "</chat>", "`", "```", "[", "]", "&lt;", "&", "mop", "."]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.integers(1, 5))
def test_chunking_changes_nothing(text, size):
    assert parse(text, size) == parse(text)
