"""The members that Hydra's classes have and shapecli does not model."""

MEMBERS = {"ConfigStore": "get_type list load repo"}
