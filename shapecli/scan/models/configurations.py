"""An object or a dict with the settings that a model reads of one of its arguments."""

from __future__ import annotations

from shapecli.program.loader.call_text import is_name
from shapecli.scan.models.project import Project
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.settings.tables import Table
from shapecli.scan.models.values import Values
from shapecli.scan.usage import Usage
from shapecli.static.names import Definition

_DEEPEST = 5
_PLACEHOLDERS = (None, "None", "0", "-1")
_BOTH_WAYS = [
    "class AttributeDict(dict):",
    "    def __init__(self, /, **values):",
    "        super().__init__(values)",
    "        self.__dict__ = self",
]


class Configurations:
    """For the class or function `owner`. If it `invents`, stand-ins may do for all settings."""

    def __init__(
        self, project: Project, settings: Settings, values: Values, owner: Definition, *, invents: bool
    ) -> None:
        self._project, self._settings, self._values = project, settings, values
        self._owner, self._invents = owner, invents

    def text(self, name: str, usage: Usage) -> str | None:
        """None where the project has too few of the settings."""
        table = self._settings.covering(usage, self._owner)
        return self._object((name,), usage, table) if usage.members and (table or self._invents) else None

    def _object(self, path: tuple[str, ...], usage: Usage, table: Table | None) -> str | None:
        own, needed = table.values if table else {}, usage.needed
        wanted = {key: member for key, member in usage.members.items() if key in needed or key in own}
        texts = {key: self._setting((*path, key), wanted[key], table, usage) for key in sorted(wanted)}
        given = sum(map(bool, texts.values()))
        for key in needed:
            texts[key] = texts[key] or self._values.stand_ins.by_use(key, needed[key], self._invents)
        if sum(not text for text in texts.values()) > given:
            return None
        is_pruned = len(path) == 1 and not (usage.has_keys or usage.methods or usage.is_spread)
        # A part that was not followed may need more.
        for key in sorted(self._project.read_by_models(path[0]) & own.keys()) if is_pruned else own:
            texts[key] = texts.get(key) or self._setting((*path, key), Usage(), table, usage)
        return self._spelled({key: text for key, text in texts.items() if text}, usage)

    def _spelled(self, texts: dict[str, str], usage: Usage) -> str:
        if not usage.has_attributes and (usage.has_keys or usage.is_spread or usage.methods):
            return "{" + ", ".join(f"{key!r}: {text}" for key, text in texts.items()) + "}"
        fields = ", ".join(f"{key}={text}" for key, text in texts.items() if is_name(key))
        if usage.has_attributes and not (usage.has_keys or usage.is_spread or usage.methods):
            return f"{self._values.imported('argparse.Namespace')}({fields})"
        self._values.objects["AttributeDict"] = _BOTH_WAYS
        return f"AttributeDict({fields})"

    def _setting(self, path: tuple[str, ...], usage: Usage, table: Table | None, within: Usage) -> str | None:
        name, inner = path[-1], table.inner.get(path[-1]) if table else None
        is_opened = usage.members or (inner and within.has_attributes and usage.is_used_whole)
        is_word = table is not None and table.values.get(name, "").startswith("'")
        if is_opened and not (is_word and not usage.needed) and len(path) < _DEEPEST:
            inner = inner or self._settings.covering(usage, self._owner)
            if text := self._object(path, usage, inner):
                return text
        if table is None:
            return None
        text = self._settings.option_in(self._owner.file.path, name) or table.values.get(name)
        for scope, node in self._settings.changes_of(name, table.path):
            if changed := self._values.text(scope, node):
                return changed
        return text if text not in _PLACEHOLDERS else self._elsewhere(path, usage, table, text)

    def _elsewhere(self, path: tuple[str, ...], usage: Usage, table: Table, text: str | None) -> str | None:
        """The table has no value, or `text` may only keep the place of one that is set later."""
        if text == "None" and (usage.may_be_none or usage.is_tested):
            return text
        if text in (None, "None") and (found := self._settings.value(path, table.path)) not in (None, "None"):
            return found
        for scope, node in self._settings.changes_of(path[-1])[:1]:
            is_computed = (found := self._values.text(scope, node)) is None
            if is_computed:
                found = self._values.stand_ins.by_use(path[-1], usage, sets_switches=True)
            if found:
                return found if is_computed or text in (None, "None") else text
        is_wanted = text == "None" and (usage.is_number or usage.is_table)
        return (is_wanted and self._values.stand_ins.by_use(path[-1], usage)) or text
