"""A recap's message: the picture, with the same findings in words."""

from bot.core.film import Film
from bot.views import text
from bot.views.recap_content import Highlight, RecapContent
from bot.views.reply import Attachment, Card, Reply

_PICTURE_NAME = "recap.png"


def recap_card(content: RecapContent) -> Reply:
    """Show a recap. It draws the picture, so it is slow."""
    from bot.views.recap_picture import draw  # matplotlib is large, and most runs never need it

    title = f"{text.name(content.name)}: {content.year.number} {content.period}"
    findings = [f"{each.label}: {_line(_marked_up(each), each)}" for each in content.highlights]
    picture = Attachment(_PICTURE_NAME, draw(content), _alt_text(content))
    in_words = text.lines([*findings, content.note])
    return Reply(card=Card(title, [content.summary, picture], in_words, framed=False))


def _line(subject: str, highlight: Highlight) -> str:
    return text.lines([subject, highlight.in_words], " · ")


def _marked_up(highlight: Highlight) -> str:
    if isinstance(highlight.subject, Film):
        return text.title(highlight.subject)
    if isinstance(highlight.subject, list):
        return text.names(highlight.subject)
    return highlight.subject


def _unmarked(highlight: Highlight) -> str:
    if isinstance(highlight.subject, Film):
        return text.label(highlight.subject)
    if isinstance(highlight.subject, list):
        return text.listed(highlight.subject)
    return highlight.subject


def _alt_text(content: RecapContent) -> str:
    sentences = [f"Poster for {content.name}: {content.year.number} {content.period}.", content.summary]
    sentences += [f"{highlight.label}: {_line(_unmarked(highlight), highlight)}." for highlight in content.highlights]
    if content.bars:
        sentences.append("A strip of film has a bar for each night's score.")
    return text.lines([*sentences, content.note], " ")
