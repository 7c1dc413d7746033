"""The failures that members are told about in their own words."""


class UserError(Exception):
    """A failure worded for the person who asked: it names the cause and what to do next."""


class OutOfDate(UserError):
    """A control that this release can't act on: an earlier one posted it, or what it stood for is gone."""

    def __init__(self) -> None:
        super().__init__(
            "That button is out of date. Run the command again, such as `/recommend`, `/import` or `/night show`. "
            "`/help` lists the rest."
        )


class Overloaded(UserError):
    """There is more to do than the bot can keep up with."""

    def __init__(self) -> None:
        super().__init__("I'm very busy just now, so that wasn't done. Try again in a moment.")


class Restarting(UserError):
    """The bot is shutting down."""

    def __init__(self) -> None:
        super().__init__("I'm restarting, so that wasn't done. Try again in a minute.")
