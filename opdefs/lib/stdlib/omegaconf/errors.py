"""OmegaConf's exceptions."""


class OmegaConfBaseException(Exception):
    def __str__(self):
        return " ".join(map(str, self.args))


def _kind(name, *bases):
    return type(name, bases, {"__module__": __name__})


MissingMandatoryValue = _kind("MissingMandatoryValue", OmegaConfBaseException)
ReadonlyConfigError = _kind("ReadonlyConfigError", OmegaConfBaseException)
GrammarParseError = _kind("GrammarParseError", OmegaConfBaseException)
ValidationError = _kind("ValidationError", OmegaConfBaseException, ValueError)
KeyValidationError = _kind("KeyValidationError", OmegaConfBaseException, ValueError)
UnsupportedValueType = _kind("UnsupportedValueType", ValidationError)
InterpolationResolutionError = _kind("InterpolationResolutionError", OmegaConfBaseException, ValueError)
InterpolationKeyError = _kind("InterpolationKeyError", InterpolationResolutionError)
InterpolationToMissingValueError = _kind("InterpolationToMissingValueError", InterpolationResolutionError)
ConfigKeyError = _kind("ConfigKeyError", OmegaConfBaseException, KeyError)
ConfigAttributeError = _kind("ConfigAttributeError", OmegaConfBaseException, AttributeError)
ConfigTypeError = _kind("ConfigTypeError", OmegaConfBaseException, TypeError)
ConfigIndexError = _kind("ConfigIndexError", OmegaConfBaseException, IndexError)
