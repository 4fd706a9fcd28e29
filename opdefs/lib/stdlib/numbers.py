"""The numeric tower, for `isinstance`."""

from abc import ABCMeta


class Number(metaclass=ABCMeta):  # noqa: B024
    pass


class Complex(Number):
    pass


class Real(Complex):
    pass


class Rational(Real):
    pass


class Integral(Rational):
    pass


Integral.register(int)
Real.register(float)
Complex.register(complex)
