"""The welcome, and the one screen of help."""

from bot.views.picks import quiz_button
from bot.views.reply import Reply, card

_WELCOME = """\
I learn what each of you likes, and find the film that suits everyone who's there.

Start with the one-minute quiz, or `/rate Inception 4`. `/night start` runs a whole evening.
This server can see your ratings, unless you hide them in `/privacy`. `/help` has the rest."""

_HELP = [
    (
        "Rate",
        "`/quiz` learns your taste in a minute\n`/rate Inception 4` gives 1 to 5 stars\n"
        "`/ratings` lists them, `/unrate` removes one\n`/import` brings your Letterboxd or IMDb history",
    ),
    (
        "Pick",
        "`/recommend` finds films for you, also by `theme`\n"
        "`/watchlist` keeps those you want to see\n`/recommend who:group` finds one for everyone here",
    ),
    (
        "Watch",
        "`/night start` runs the evening, `/night schedule` plans one\n"
        "`/suggest` adds a film to the `/queue`\n`/night history` is your diary, `/recap` your year",
    ),
    (
        "Explore",
        "`/movie` shows a film, `/similar` finds more like it\n`/predict` guesses your rating\n"
        "`/taste` compares you with a friend, `/stats` sums up the server",
    ),
    ("Your data", "`/privacy` can hide your ratings, `/export` copies them, `/forget` deletes them"),
    ("Admins", "`/settings` sets up nights\n`/catalog import` adds films, `/catalog status` counts them"),
]


def welcome() -> Reply:
    return Reply(card=card("Movie Night is here", _WELCOME), rows=[[quiz_button()]])


def help_screen() -> Reply:
    return Reply(card=card("Movie Night", fields=_HELP))
