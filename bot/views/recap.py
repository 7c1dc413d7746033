"""A recap's message: the picture, with the same findings in words."""

from bot.core.film import Film
from bot.views import stats_wording, text
from bot.views.recap_content import Highlight, RecapContent
from bot.views.reply import Reply, card

_PICTURE_NAME = "recap.png"


def recap_card(content: RecapContent) -> Reply:
    """Show a recap. It draws the picture, so it is slow."""
    from bot.views.recap_picture import draw  # matplotlib is large, and most runs never need it

    title = f"{text.name(content.name)}: {content.year.number} {content.period}"
    fields = [(highlight.label, _line(_marked_up(highlight), highlight)) for highlight in content.highlights]
    picture = stats_wording.picture(_PICTURE_NAME, draw(content), _alt_text(content))
    return Reply(card=card(title, content.summary, content.note, fields, picture))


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
