"""The members that importlib's classes have and shapecli does not model."""


def members_of(cls):
    return "at discover from_name locate_file" if cls == "Distribution" else None
