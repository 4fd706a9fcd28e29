"""A package's name with a range of versions."""

from _interpreter import opaque

from packaging.specifiers import SpecifierSet


class Requirement:
    def __init__(self, requirement_string):
        self._text = requirement_string
        wanted, _, marker = requirement_string.partition(";")
        cut = min([wanted.index(sign) for sign in "=!<>~" if sign in wanted], default=len(wanted))
        name, _, extras = wanted[:cut].strip(" (]").partition("[")
        self.name, self.extras = name.strip(), set(extras.replace(",", " ").split())
        self.specifier = SpecifierSet(wanted[cut:].strip(" )"))
        self.marker = opaque("packaging.markers.Marker") if marker else None
        self.url = None

    def __str__(self):
        return self._text
