"""The one kind of error that a user sees."""


class DeepfallError(Exception):
    """A problem that the user can put right. The message names the cause and says what to do."""
