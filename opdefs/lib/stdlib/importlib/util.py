"""Asking whether a module is there."""

from types import SimpleNamespace

from _interpreter import import_module, is_installed, is_opaque, opaque


def find_spec(name, package=None):
    if is_opaque(name):
        return name
    if name.startswith("."):
        return opaque("importlib.util.find_spec")(name)
    if not is_installed(name.partition(".")[0]):
        if "." in name:
            raise ModuleNotFoundError(f"No module named '{name.partition('.')[0]}'")
        return None
    if "." in name:
        try:
            import_module(name, True)
        except ImportError:
            return None
    unknown = opaque("importlib.machinery.ModuleSpec")
    return SimpleNamespace(name=name, origin=f"{name}.py", loader=unknown, submodule_search_locations=unknown)
