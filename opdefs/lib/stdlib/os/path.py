"""The functions of paths. Those that ask the disk are loaded when they are first used."""

from _interpreter import import_module, is_opaque, opaque

_OF_THE_DISK = ("exists", "isfile", "isdir", "isabs", "expanduser")


def _of_text(function):
    def checked(*paths):
        for path in paths:
            if is_opaque(path):
                return path
        texts = [path.__fspath__() if hasattr(path, "__fspath__") else path for path in paths]
        if all(isinstance(text, str) for text in texts):
            return function(*texts)
        return opaque(f"os.path.{function.__name__}")(*paths)

    return checked


@_of_text
def join(path, *more):
    for part in more:
        if part.startswith("/"):
            path = part
        else:
            path += part if path[-1:] in ("", "/") else "/" + part
    return path


@_of_text
def split(path):
    cut = path.rfind("/") + 1
    return path[:cut].rstrip("/") or path[:cut], path[cut:]


@_of_text
def dirname(path):
    return split(path)[0]


@_of_text
def basename(path):
    return split(path)[1]


@_of_text
def splitext(path):
    cut = path.rfind(".") if "." in basename(path).lstrip(".") else len(path)
    return path[:cut], path[cut:]


@_of_text
def normpath(path):
    root, parts = "/" if path.startswith("/") else "", []
    for part in path.split("/"):
        if part == ".." and (root or (parts and parts[-1] != "..")):
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return root + "/".join(parts) or "."


@_of_text
def normcase(path):
    return path


@_of_text
def abspath(path):
    return normpath(path) if path.startswith("/") else import_module("_files").absolute(path)


realpath = abspath


def __getattr__(name):
    if name not in _OF_THE_DISK or not import_module("_files").reads_files():
        raise AttributeError(name)
    return getattr(import_module("os._disk"), name)
