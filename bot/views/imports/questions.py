"""The questions that an import asks when a file is ambiguous."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.imports.draft import Destination, Topic
from bot.imports.preview import Interpretation
from bot.imports.roles import ColumnRole
from bot.imports.upload import ImportQuestion
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import PRIMARY, SECONDARY, Button, button, menu, option
from bot.views.reply import Reply, Row

_ROLE_ANSWERS = {
    ColumnRole.RATER: "Who gave the score",
    ColumnRole.PICKER: "Who picked the film",
    ColumnRole.SCORE: "They're mine",
    ColumnRole.MEMBER: "That person's",
    ColumnRole.SUMMARY: "Not one person's: leave them out",
    ColumnRole.YEAR: "When the film came out",
    ColumnRole.OTHER: "Leave that column out",
}


def question(draft_id: int, understood: Interpretation, asked: ImportQuestion, is_admin: bool) -> Reply:
    prompt, answers = _ask(draft_id, understood, asked)
    as_a_list = []
    if asked.topic == Topic.UNRATED_ARE_WATCHLIST or (asked.topic == Topic.DEFAULT_SCALE and is_admin):
        as_a_list = destination_buttons(draft_id, understood, is_admin)  # a shelf's number can pass for a score
    return Reply(prompt, rows=[answers, as_a_list, navigation_buttons(draft_id, understood)])


def needs_an_admin(draft_id: int, understood: Interpretation) -> Reply:
    """Offer a member their own part of a club's table."""
    prompt = "That looks like a club's table, which needs an admin."
    if understood.people:
        prompt += f" It has ratings by {text.names(understood.people)}. If one of them is you, I can import just yours."
    return Reply(prompt, rows=[own_column_menu(draft_id, understood), navigation_buttons(draft_id, understood)])


def ask_date_order(draft_id: int, date: str) -> Reply:
    """Ask how to read a log's dates, which is needed only to record its nights."""
    answers = [
        answer_button("Day first", draft_id, Topic.DAY_FIRST, 1),
        answer_button("Month first", draft_id, Topic.DAY_FIRST, 0),
    ]
    prompt = f"Does the day or the month come first in {text.plain(date)}?"
    return Reply(prompt, rows=[[*answers, button("Back", ImportAction.SHOW, draft_id)]])


def own_column_menu(draft_id: int, understood: Interpretation) -> Row:
    options = [option(name, position) for position, name in enumerate(understood.people)]
    if not options:
        return []
    return [
        menu("Import only mine: which is you?", options, ImportAction.CHOOSE_PLACE, draft_id, Topic.ONLY_MY_NAME, 1)
    ]


def answer_button(
    label: str, draft_id: int, topic: Topic, value: int, position: int = 0, style: ButtonStyle = PRIMARY
) -> Button:
    return button(label, ImportAction.ANSWER, draft_id, topic, int(value), position, style=style)


def unrated_meaning_buttons(draft_id: int) -> list[Button]:
    return [
        button("Unrated means seen", ImportAction.MEANING, draft_id, False),
        button("Unrated means wanted", ImportAction.MEANING, draft_id, True),
    ]


def destination_buttons(draft_id: int, understood: Interpretation, is_admin: bool) -> list[Button]:
    """Offer to take only a file's films, for the queue or the library."""
    labels = {Destination.QUEUE: "Add them to the queue", Destination.LIBRARY: "They're our library"}
    offered = [Destination.QUEUE, Destination.LIBRARY] if is_admin else [Destination.QUEUE]
    return [
        answer_button(labels[destination], draft_id, Topic.DESTINATION, destination, style=SECONDARY)
        for destination in offered
        if understood.columns and destination != understood.destination
    ]


def navigation_buttons(draft_id: int, understood: Interpretation) -> list[Button]:
    return [*correction_buttons(draft_id, understood), button("Cancel", ImportAction.CANCEL, draft_id)]


def correction_buttons(draft_id: int, understood: Interpretation) -> list[Button]:
    back = [button("Back", ImportAction.BACK, draft_id, style=SECONDARY)] if understood.can_go_back else []
    as_log = [answer_button("These are club nights", draft_id, Topic.CLUB_LOG, True, style=SECONDARY)]
    correct = button("Read it another way", ImportAction.CORRECT, draft_id, 0)
    return [*(as_log if understood.could_be_log else []), correct, *back]


def _ask(draft_id: int, understood: Interpretation, asked: ImportQuestion) -> tuple[str, Row]:
    examples = _listed(asked.examples)
    match asked.topic:
        case Topic.DEFAULT_SCALE:
            which = f"the ratings in {_listed(asked.others)}" if asked.others else "these ratings"
            scales = (5, 10, 20, 100) if 10 < float(asked.examples[0]) <= 20 else (5, 10, 100)
            answers = [button(f"Out of {top}", ImportAction.SCALE, draft_id, top, style=PRIMARY) for top in scales]
            return f"What are {which} out of? The highest is {asked.examples[0]}.", answers
        case Topic.UNRATED_ARE_WATCHLIST:
            return f"What are these films, such as {examples}?", [
                button("I've seen them", ImportAction.MEANING, draft_id, False, style=PRIMARY),
                button("I want to see them", ImportAction.MEANING, draft_id, True, style=PRIMARY),
            ]
        case Topic.FILMS_ACROSS:
            prompt = f"Which are the films?\nDown the side: {examples}\nAlong the top: {_listed(asked.others)}"
            return prompt, [
                answer_button("Down the side", draft_id, Topic.FILMS_ACROSS, False),
                answer_button("Along the top", draft_id, Topic.FILMS_ACROSS, True),
            ]
        case Topic.SAME_PERSON:
            return f"Are {examples} the same person?", [
                answer_button("The same person", draft_id, Topic.SAME_PERSON, True, asked.column),
                answer_button("Two people", draft_id, Topic.SAME_PERSON, False, asked.column),
            ]
        case Topic.TABS_ARE_PEOPLE:
            return f"Whose ratings are in the tabs {examples}?", [
                answer_button("All mine", draft_id, Topic.TABS_ARE_PEOPLE, False),
                answer_button("A person in each tab", draft_id, Topic.TABS_ARE_PEOPLE, True),
            ]
    column = f"**{text.name(understood.columns[asked.column].name)}**"
    if asked.topic == Topic.COLUMN_SCALE:
        answers = [answer_button(f"Out of {top}", draft_id, Topic.COLUMN_SCALE, top, asked.column) for top in (5, 10)]
        return f"The others score out of 10, but {column} never gives more than 5. What are those out of?", answers
    prompt = f"Whose are the scores in {column}" if ColumnRole.SCORE in asked.roles else f"What is in {column}"
    answers = [
        answer_button(_ROLE_ANSWERS[role], draft_id, Topic.COLUMN_ROLE, role, asked.column) for role in asked.roles
    ]
    return f"{prompt}, such as {examples}?", answers


def _listed(examples: Sequence[str]) -> str:
    return text.listed([text.plain(example) for example in examples[:4]])
