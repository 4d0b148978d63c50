"""The root of every failure that is the user's to mend."""


class FramegrepError(Exception):
    """An expected failure. Its message is one line that names the cause and, if there is one, the cure."""
