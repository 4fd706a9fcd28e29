"""Hydra's exceptions."""


class HydraException(Exception):
    pass


class ConfigCompositionException(HydraException):
    pass


class MissingConfigException(ConfigCompositionException, OSError):
    pass


class OverrideParseException(HydraException):
    pass


class InstantiationException(HydraException):
    pass
