"""The failures that members are told about in their own words."""


class UserError(Exception):
    """A failure worded for the person who asked: it names the cause and what to do next."""


class _AlwaysWorded(UserError):
    """A failure whose words are its class's. It takes them as an argument too, as unpickling gives them."""

    words = ""

    def __init__(self, *_: str) -> None:
        super().__init__(self.words)


class OutOfDate(_AlwaysWorded):
    """A control that this release can't act on: an earlier one posted it, or what it stood for is gone."""

    words = (
        "That button is out of date. Run the command again, such as `/recommend`, `/import` or `/night show`. "
        "`/help` lists the rest."
    )


class Overloaded(_AlwaysWorded):
    """There is more to do than the bot can keep up with."""

    words = "I'm very busy just now, so that wasn't done. Try again in a moment."


class Restarting(_AlwaysWorded):
    """The bot is shutting down."""

    words = "I'm restarting, so that wasn't done. Try again in a minute."
