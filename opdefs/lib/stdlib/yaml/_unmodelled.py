"""The members that PyYAML's classes have and shapecli does not model."""

MEMBERS = {"YAMLError": "context context_mark note problem problem_mark"}
