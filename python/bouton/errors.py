"""The exceptions. Their messages are those of the command line."""


class Error(Exception):
    """There is no answer."""


class InputError(Error, ValueError):
    """A definition, position or argument is wrong, or the question does not apply to the game."""


class RulesError(Error):
    """The rules failed while they were played."""


class LimitError(Error):
    """A limit on time, memory or size was reached."""
