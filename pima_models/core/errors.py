"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A mistake in a table or a setting. The message is one line that names the cause."""
