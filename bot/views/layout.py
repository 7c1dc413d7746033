"""Lays a reply out as Discord's Components V2, within their limits. Every message is built here."""

import io
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from bot.views import text
from bot.views.reply import Attachment, Block, ButtonBlock, Card, Credit, Divider, FilmBlock, Pings, Reply

COLOUR = discord.Colour(0xE8A33D)
MOST_TEXT = 4000  # UTF-16 units, over the whole message
MOST_COMPONENTS = 40  # nested ones included
_FIRST_MENU_NUMBER = 1000  # Discord numbers the other components from 1
_LONGEST_ALT_TEXT = 1024
_POSTER_CREDIT = "Posters from Wikipedia"


def for_sending(reply: Reply) -> dict[str, Any]:
    """Give the arguments for a new message."""
    return {"view": _view(reply), "files": _files(reply), "allowed_mentions": _allowed_mentions(reply.pings or Pings())}


def for_editing(reply: Reply) -> dict[str, Any]:
    """Give the arguments for an edit, which leave nothing of the old message, even one in an older format."""
    return {
        "content": None,
        "embeds": [],
        "view": _view(reply),
        "attachments": _files(reply),
        "allowed_mentions": discord.AllowedMentions.none(),
    }


def components_of(message: discord.Message | None) -> Iterator[discord.Component]:
    """Yield all of a posted message's components in reading order, nested ones included."""
    yield from _walk(message.components if message else [])


def controls_of(message: discord.Message | None) -> list[discord.Button | discord.SelectMenu]:
    """List a posted message's buttons and menus."""
    return [item for item in components_of(message) if isinstance(item, discord.Button | discord.SelectMenu)]


def texts_of(message: discord.Message | None) -> list[str]:
    return [item.content for item in components_of(message) if isinstance(item, discord.TextDisplay)]


def _walk(components: Sequence[discord.Component]) -> Iterator[discord.Component]:
    for component in components:
        yield component
        if isinstance(component, discord.ActionRow | discord.Container | discord.SectionComponent):
            yield from _walk(component.children)
        if isinstance(component, discord.SectionComponent):
            yield component.accessory


def _view(reply: Reply) -> ui.LayoutView:
    above: list[ui.Item[Any]] = [ui.TextDisplay(reply.text)] if reply.text and reply.text.strip() else []
    below: list[ui.Item[Any]] = [ui.File(f"attachment://{file.name}") for file in reply.files]
    below += [ui.ActionRow(*row) for row in reply.rows if row]
    card = _card_items(reply.card, room=MOST_COMPONENTS - _count([*above, *below])) if reply.card else []

    view = ui.LayoutView(timeout=None)
    for item in (*above, *card, *below):
        view.add_item(item)
    _fit([item for item in view.walk_children() if isinstance(item, ui.TextDisplay)])
    for menu in view.walk_children():
        if isinstance(menu, ui.Select | ui.UserSelect | ui.RoleSelect | ui.ChannelSelect):
            menu.id = _menu_number(menu.custom_id)
    view.stop()  # discord.py keeps no record of a stopped view; presses reach the router by their id
    return view


def _menu_number(custom_id: str) -> int:
    """Number a menu by what it does. Numbered by position, it may show the choice of the menu that it replaces."""
    return _FIRST_MENU_NUMBER + zlib.crc32(custom_id.encode()) % 2**30


def _count(items: Sequence[ui.Item[Any]]) -> int:
    """Count components as Discord does."""
    groups = [item for item in items if isinstance(item, ui.ActionRow | ui.Section)]
    return len(items) + sum(len(list(group.walk_children())) for group in groups)


def _card_items(card: Card, room: int) -> list[ui.Item[Any]]:
    """Lay a card out in at most `room` components. A crowded one gives up its spacing, and then its posters."""
    room -= 1 if card.framed else 0
    parts = _card_parts(card)
    if _count(parts) > room:
        parts = [part for part in parts if not isinstance(part, ui.Separator)]
    if _count(parts) > room:
        parts = [part for part in _card_parts(_as_one_text(card)) if not isinstance(part, ui.Separator)]
    return [ui.Container(*parts, accent_colour=COLOUR)] if card.framed and parts else parts


def _card_parts(card: Card) -> list[ui.Item[Any]]:
    parts: list[ui.Item[Any]] = [ui.TextDisplay(f"### {card.heading}")] if card.heading else []
    blocks = [block for block in card.blocks if block and (isinstance(block, Attachment | Divider) or _words(block))]
    films = [block for block in blocks if isinstance(block, FilmBlock)]
    is_bare_list = len(films) > 1 and not all(block.poster_url for block in films)
    for position, block in enumerate(blocks):
        if is_bare_list and isinstance(block, FilmBlock):  # posters would otherwise space the films out
            parts.append(ui.Separator())
        elif card.framed and position and _needs_air(blocks[position - 1], block):
            parts.append(ui.Separator(visible=False))
        parts.append(_block(block))
        if is_bare_list and block is films[-1]:
            parts.append(ui.Separator())
    has_wikipedias_poster = any(".wikimedia.org/" in (block.poster_url or "") for block in films)
    if footer := text.lines([card.footer.strip(), _POSTER_CREDIT if has_wikipedias_poster else None], " · "):
        if card.framed and blocks and not is_bare_list:
            parts.append(ui.Separator(visible=False))
        parts.append(ui.TextDisplay(text.small(footer)))
    return parts


def _needs_air(above: Block, block: Block) -> bool:
    return not (isinstance(above, Divider) or isinstance(block, FilmBlock | Divider))


def _as_one_text(card: Card) -> Card:
    kept = [block for block in card.blocks if isinstance(block, Attachment | ButtonBlock)]
    paragraphs = [_words(block) for block in card.blocks if isinstance(block, str | FilmBlock | Credit)]
    return replace(card, blocks=[text.lines(paragraphs, "\n\n"), *kept])


def _words(block: str | ButtonBlock | Credit | FilmBlock) -> str:
    return (block if isinstance(block, str) else block.text).strip()


def _block(block: Block) -> ui.Item[Any]:
    if isinstance(block, str):
        return ui.TextDisplay(block)
    if isinstance(block, ButtonBlock):
        return ui.Section(block.text, accessory=block.button)
    if isinstance(block, Attachment):
        alt_text = text.shorten(block.description, _LONGEST_ALT_TEXT)
        return ui.MediaGallery(discord.MediaGalleryItem(f"attachment://{block.name}", description=alt_text))
    if isinstance(block, Divider):
        return ui.Separator()
    if isinstance(block, Credit):
        logo: ui.Thumbnail[Any] = ui.Thumbnail(block.logo_url, description=f"{block.source}'s logo")
        return ui.Section(text.small(block.text), accessory=logo)
    if block.poster_url:
        poster: ui.Thumbnail[Any] = ui.Thumbnail(block.poster_url, description=f"Poster of {text.label(block.film)}")
        return ui.Section(block.text, accessory=poster)
    return ui.TextDisplay(block.text)


def _fit(texts: list[ui.TextDisplay[Any]]) -> None:
    """Cut the longest texts until all fit, at the end of a line where there is one, so that no link is broken."""
    room = MOST_TEXT
    shortest_first = sorted(texts, key=lambda item: text.length(item.content))
    for done, item in enumerate(shortest_first):
        share = room // (len(texts) - done)
        if text.length(item.content) > share:
            cut = text.shorten(item.content, share)
            whole_lines, _, _ = cut.rpartition("\n")
            item.content = f"{whole_lines}…" if whole_lines else cut
        room -= text.length(item.content)


def _files(reply: Reply) -> list[discord.File]:
    pictures = [block for block in (reply.card.blocks if reply.card else ()) if isinstance(block, Attachment)]
    return [
        discord.File(
            io.BytesIO(file.data), file.name, description=text.shorten(file.description, _LONGEST_ALT_TEXT) or None
        )
        for file in (*pictures, *reply.files)
    ]


def _allowed_mentions(pings: Pings) -> discord.AllowedMentions:
    users = [discord.Object(user_id) for user_id in pings.user_ids]
    roles = [discord.Object(role_id) for role_id in pings.role_ids]
    return discord.AllowedMentions(everyone=False, users=users, roles=roles)
