"""Defaults lists: which configs make up the whole, in which order, and where each goes."""

import os

import _files
from _interpreter import is_opaque, unsupported
from omegaconf import OmegaConf, open_dict
from omegaconf._grammar import Reader

from hydra.core.config_store import ConfigStore
from hydra.errors import ConfigCompositionException, MissingConfigException

_MOST_NESTED = 30


class Unread(Exception):
    """Carries the opaque value of a config that cannot be read."""


def _known(value):
    if is_opaque(value):
        raise Unread(value)
    return value


def _joined(separator, *parts):
    return separator.join([part for part in parts if part])


def _package_header(text):
    for line in text.split("\n"):
        words = line.strip().lstrip("#").split()
        if line.strip() and not (line.strip()[0] == "#" and words and words[0][0] == "@"):
            return None
        if words[:1] == ["@package"] and len(words) == 2:
            return words[1]


class Repository:
    def __init__(self, folders):
        self.folders = folders

    def is_group(self, name):
        in_store = any(path.startswith(f"{name}/") for path in ConfigStore.entries)
        return in_store or any(self._kind(folder, name) == "folder" for folder in self.folders)

    def _kind(self, folder, name):
        return _known(_files.kind(os.path.join(folder, name), False))

    def options(self, group):
        folders = [os.path.join(f, group) for f in self.folders if self._kind(f, group) == "folder"]
        return [name[:-5] for folder in folders for name in _files.names(folder) if name.endswith(".yaml")]

    def load(self, path):
        """A copy of the config and its own choice of a package, or None."""
        path = path.removesuffix(".yaml")
        stored, name = ConfigStore.entries.get(path), f"{path}.yaml"
        for folder in self.folders:
            if self._kind(folder, name) == "file":
                text = _known(_files.read(os.path.join(folder, name), "utf-8"))
                return _known(OmegaConf.create(text)), _package_header(text), stored and stored[0]
        return stored and (_known(stored[0]).copy(), stored[1], None)


class Entry:
    """One item of a defaults list. A `group` entry chooses an option, which can be overridden."""

    def __init__(self, target, option=None, *, is_group):
        *self.words, name = target.split()
        name, at, package = name.partition("@")
        self.package = package if at else None
        self.is_group, self.is_absolute = is_group, name.startswith("/")
        self.folder, _, self.option = (f"{name}/" if is_group else name).lstrip("/").rpartition("/")
        self.option = option if is_group else self.option

    def place(self, parent_group, parent_package):
        self.group = self.folder if self.is_absolute else _joined("/", parent_group, self.folder)
        self._parent_package = parent_package
        package = self.final_package(None)
        self.key = (
            self.group if package == self.group.replace("/", ".") else f"{self.group}@{package or '_global_'}"
        )
        return self

    def final_package(self, header):
        own = self.package
        if own is None and header not in (None, "_group_"):
            own = f"_global_.{header.replace('_group_', self.group.replace('/', '.'))}"
        own = self.folder.replace("/", ".") if own is None else own.replace("_here_", "")
        return _joined(".", self._parent_package, own).rpartition("_global_")[2].strip(".")


def _entry_of(item):
    if isinstance(item, str):
        return Entry(item, is_group=False)
    if not isinstance(item, dict) or len(item) != 1:
        raise ConfigCompositionException(f"{item!r} is no entry of a defaults list")
    ((target, option),) = item.items()
    if not (option is None or isinstance(option, (str, list))):
        raise ConfigCompositionException(f"the option of `{target}` must be text, not {option!r}")
    return Entry(target, option, is_group=True)


class Expansion:
    """Later entries override earlier ones, so each list is walked from its end."""

    def __init__(self, repository, choices, deletions):
        self._repository = repository
        self._choices, self._deletions = dict(choices), deletions
        self._chosen = {}
        self._has_search_path = False

    def parts(self, name, appended):
        """Each config with its package, in the order in which they are merged."""
        found = self._expand(Entry(name or "", is_group=False).place("", ""), appended, 0)
        if unused := [key for key in (*self._choices, *self._deletions) if key not in self._chosen]:
            key = unused[0]
            raise ConfigCompositionException(f"`{key}` is in no defaults list; to add it, write `+{key}=...`")
        return found

    def _expand(self, entry, appended, depth):
        path = _joined("/", entry.group, entry.option)
        if depth > _MOST_NESTED:
            raise ConfigCompositionException(f"the defaults of `{path}` lead back to it")
        loaded = self._repository.load(path) if path else (OmegaConf.create(), None, None)
        if loaded is None:
            return [] if "optional" in entry.words else self._refuse(entry, path)
        config, header, schema = loaded
        package, listed = entry.final_package(header), []
        if OmegaConf.is_dict(config) and "defaults" in config:
            with open_dict(config):
                listed = OmegaConf.to_container(config.pop("defaults"))
        if not depth and OmegaConf.select(config, "hydra.searchpath", throw_on_resolution_failure=False):
            self._has_search_path = True
        own = (package, config if schema is None else OmegaConf.merge(schema, config))
        items = listed if "_self_" in listed else [*listed, "_self_"]
        entries = [None if item == "_self_" else _entry_of(item) for item in [*items, *appended]]
        entries = [inner and inner.place(entry.group, package) for inner in entries]
        entries = [inner for inner in entries if inner is None or inner.group.partition("/")[0] != "hydra"]
        for inner in entries:
            if inner is not None and "override" in inner.words:
                self._choices.setdefault(inner.key, inner.option)
        order = sorted(range(len(entries)), key=lambda n: (self._waits(entries[n]), -n))
        found = {n: [own] if entries[n] is None else self._chosen_parts(entries[n], depth + 1) for n in order}
        return [part for n in sorted(found) for part in found[n]]

    def _waits(self, entry):
        """An interpolated option is known once the others are."""
        return entry is not None and "${" in str(self._choices.get(entry.key, entry.option))

    def _chosen_parts(self, entry, depth):
        if "override" in entry.words:
            return []
        option = self._choices.get(entry.key, entry.option) if entry.is_group else entry.option
        if isinstance(option, str) and "${" in option:
            option = Reader(
                option, self._choice_of, lambda name, _: unsupported(f"`{name}` in defaults")
            ).whole_text()
        if entry.is_group:
            if self._chosen.setdefault(entry.key, option) != option:
                raise ConfigCompositionException(
                    f"`{entry.key}` is chosen twice; write `override {entry.key}`"
                )
            if entry.key in self._deletions and self._deletions[entry.key] in (None, option):
                return []
        if option == "???":
            options = ", ".join(self._repository.options(entry.group))
            raise ConfigCompositionException(f"`{entry.key}` must be chosen, from: {options}")
        if option is None:
            return []
        found = []
        for name in option if isinstance(option, list) else [option]:
            entry.option = name
            found += self._expand(entry, [], depth)
        return found

    def _choice_of(self, key):
        if key not in self._chosen or key in self._deletions:
            raise ConfigCompositionException(f"`${{{key}}}` in a defaults list names no group")
        return self._chosen[key]

    def _refuse(self, entry, path):
        if self._has_search_path:
            unsupported(f"finding `{path}` through `hydra.searchpath`")
        options = ", ".join(self._repository.options(entry.group))
        others = f"; there are {options}" if options else ""
        raise MissingConfigException(f"there is no config `{path}`{others}")
