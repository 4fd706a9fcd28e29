"""Finding a project's environment, by its folders alone: its Python is never started."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from shapecli import codes
from shapecli.files import Files, folders_above
from shapecli.findings import Failure

_VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX")
_USUAL_NAMES = (".venv", "venv")
_SITE_NAMES = ("site-packages", "dist-packages")


def site_folders(chosen: str | None, home: str, files: Files) -> list[str]:
    """The `site-packages` folders for a program in `home`. `chosen` is `--python` or the setting."""
    if chosen is not None:
        return _of_choice(chosen, files)
    for prefix in _candidates(home, files):
        # pre-commit points VIRTUAL_ENV at the hook's own environment, which must not hide the project's.
        if not _is_own(prefix) and (found := _of_prefix(prefix, files)):
            return found
    return _own()


def _candidates(home: str, files: Files) -> Iterator[str]:
    yield from (os.path.abspath(value) for name in _VARIABLES if (value := files.variable(name)))
    for folder in folders_above(home):
        for name in _USUAL_NAMES:
            prefix = os.path.join(folder, name)
            if any(files.stamp(os.path.join(prefix, mark)) for mark in ("pyvenv.cfg", "conda-meta", "lib")):
                yield prefix


def _is_own(prefix: str) -> bool:
    """Whether this is an environment that only holds shapecli, as far as can be told: one without torch."""
    if os.path.realpath(prefix) != os.path.realpath(sys.prefix):
        return False
    return not any(os.path.isdir(os.path.join(site, "torch")) for site in _own())


def _own() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if os.path.basename(entry) in _SITE_NAMES]


def _of_choice(chosen: str, files: Files) -> list[str]:
    path = os.path.abspath(os.path.expanduser(chosen))
    if not files.stamp(path) and os.sep not in chosen:
        import shutil

        path = shutil.which(chosen, path=files.variable("PATH")) or path
    if not files.stamp(path):
        raise _no_environment(f"there is no Python environment at {chosen}")
    if os.path.isdir(path) and (os.path.basename(path) in _SITE_NAMES or files.holds_distributions(path)):
        return [path]
    # A link to an interpreter is followed last, since that of a virtual environment leads out of it.
    for place in (path, os.path.realpath(path)):
        folder = place if os.path.isdir(place) else os.path.dirname(place)
        prefix = os.path.dirname(folder) if os.path.basename(folder) in ("bin", "Scripts") else folder
        if found := _of_prefix(prefix, files, _version_in(os.path.basename(os.path.realpath(path)))):
            return found
    raise _no_environment(f"{chosen} is not a Python environment: it has no site-packages")


def _no_environment(message: str) -> Failure:
    fix = (
        "give `--python`, or `python` in [tool.shapecli], an interpreter, its environment or a site-packages"
    )
    return Failure(codes.INVALID_PROGRAM, message, fix=fix)


def _of_prefix(prefix: str, files: Files, version: tuple[int, ...] = ()) -> list[str]:
    lines = files.installed_text(os.path.join(prefix, "pyvenv.cfg")).splitlines()
    settings = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
    version = _version_in(settings.get("version") or settings.get("version_info") or "") or version
    found = _sites_under(prefix, version, files)
    if found and settings.get("include-system-site-packages") == "true" and (base := settings.get("home")):
        found += _sites_under(os.path.dirname(base) if base.endswith("bin") else base, version, files)
    return found


def _sites_under(prefix: str, version: tuple[int, ...], files: Files) -> list[str]:
    """Where the prefix has several Pythons and none is asked for, those of the newest."""
    holders = [os.path.join(prefix, "Lib")]
    for library in (os.path.join(prefix, *parts) for parts in (("local", "lib"), ("lib",), ("lib64",))):
        names = [name for name in files.installed_names(library) if name.startswith(("python3", "pypy3"))]
        wanted = version or max(map(_version_in, names), default=())
        holders += [os.path.join(library, name) for name in names if _version_in(name) in (wanted, ())]
    sites = (os.path.join(holder, name) for holder in holders for name in _SITE_NAMES)
    return list({os.path.realpath(site): None for site in sites if files.stamp(site)})


def _version_in(text: str) -> tuple[int, ...]:
    found = re.search(r"(\d{1,3})\.(\d{1,3})", text)
    return tuple(map(int, found.groups())) if found else ()
