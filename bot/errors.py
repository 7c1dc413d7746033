class UserError(Exception):
    """A failure worded for the person who asked: it names the cause and what to do next."""
