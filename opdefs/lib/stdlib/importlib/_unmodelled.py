"""The members that importlib's classes have and shapecli does not model."""

MEMBERS = {"Distribution": "at discover from_name locate_file"}
