"""Rules for the tags that belong to the broadcast."""

from deepfall.referee.tags import Tag
from deepfall.world.draft import Draft
from deepfall.world.events import Achieved, ChatPosted

MAX_CHAT = 4
MAX_AWARDS = 2


def achievement(draft: Draft, tag: Tag) -> Draft:
    name = tag["name"][:80]
    held = any(award.name.casefold() == name.casefold() for award in draft.world.achievements)
    return draft if held or len(draft.did(Achieved)) >= MAX_AWARDS else draft.do(Achieved(name, tag["for"]))


def chat(draft: Draft, tag: Tag) -> Draft:
    post = ChatPosted(tag["from"][:32] or "viewer", tag["kind"].lower()[:16] or "hype", tag["text"])
    posted = draft.did(ChatPosted)
    return draft if post in posted or len(posted) >= MAX_CHAT else draft.do(post)
