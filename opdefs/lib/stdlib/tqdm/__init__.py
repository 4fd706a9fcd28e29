"""A progress bar gives the items that it is given, and shows nothing."""

from _interpreter import opaque


class tqdm:
    n = opaque("tqdm.tqdm.n")  # the real one lags behind the loop by the clock

    def __init__(self, iterable=None, desc=None, total=None, *args, disable=False, **options):
        self.iterable = iterable
        self.desc = desc
        self._total = total
        self.disable = disable

    def __getattr__(self, name):
        if name != "total":
            return opaque(f"tqdm.tqdm.{name}")
        is_sized = self._total is None and hasattr(self.iterable, "__len__")
        return len(self.iterable) if is_sized else self._total

    def __iter__(self):
        return iter(self.iterable)

    def __len__(self):
        return len(self.iterable) if self.total is None else self.total

    def __enter__(self):
        return self

    @staticmethod
    def write(*args, **options):
        return None

    __exit__ = clear = close = refresh = reset = update = write
    set_description = set_description_str = set_postfix = set_postfix_str = write


def trange(*args, **options):
    return tqdm(range(*args), **options)
