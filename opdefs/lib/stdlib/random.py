"""Random numbers are unbacked symbols, on which any code may branch. What is not defined here is opaque."""

from _interpreter import opaque
from _shapecli import random_integer, see_break

_FRACTIONS = 2**53


def randint(a, b):
    return random_integer(a, b)


def randrange(start, stop=None, step=1):
    if stop is None:
        start, stop = 0, start
    return start + step * randint(0, -((start - stop) // step) - 1)


def random():
    see_break("random.random", "call `random.uniform(0, 1)`, or draw with `torch.rand`")
    return randint(0, _FRACTIONS - 1) / _FRACTIONS


def uniform(a, b):
    return a + (b - a) * random()


def betavariate(alpha, beta):
    see_break("random.betavariate", "draw outside the compiled model, and pass the result in")
    return random()


def choice(seq):
    see_break("random.choice", "draw outside the compiled model, and pass the result in")
    return seq[randint(0, len(seq) - 1)]


def shuffle(x):
    see_break("random.shuffle", "index with `torch.randperm`")
    x[:] = [opaque("random.shuffle")] * len(x)


def seed(a=None):
    see_break("random.seed")
