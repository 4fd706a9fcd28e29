"""Sizes as interned polynomials over atoms: symbols, floor divisions, minima, maxima and rounded floats.

A new size takes its class from the sizes that it is made of. Only an atom with none in it is told its class.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary
from zlib import crc32

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.symbolic.algebra.kinds import SUM, SYMBOL

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

MAX_DEGREE = 256
MAX_NESTING = 48  # every walk over a size recurses a few frames for each level
MAX_WEIGHT = 200_000
MEMO_ENTRIES = 8_000
NO_SYMBOLS: frozenset[str] = frozenset()

Monomial: TypeAlias = "tuple[SymInt, ...]"
Terms: TypeAlias = "dict[Monomial, int]"
Value = TypeVar("Value")


_interned: WeakValueDictionary[Any, SymInt] = WeakValueDictionary()
_sums: dict[tuple[Size, Size], Size] = {}
_products: dict[tuple[Size, Size], Size] = {}
atom_key = attrgetter("key")


def too_large(message: str) -> Failure:
    return Failure(codes.LIMIT, message)


def remember(memo: dict[Any, Value], key: object, value: Value) -> Value:
    """Store in a process-wide memo. Emptying a full one also frees the sizes that only it holds."""
    if len(memo) >= MEMO_ENTRIES:
        memo.clear()
    memo[key] = value
    return value


def _new_atom(
    cls: type[SymInt], kind: int, key: str, symbols: frozenset[str], depth: int, weight: int
) -> SymInt:
    made = cls()
    made.kind, made.key, made.symbols, made.depth, made.weight = kind, key, symbols, depth, weight
    made.name, made.args, made.text, made.const = "", (), None, 0
    made.atoms = (made,)
    made.terms = {made.atoms: 1}
    made.body = frozenset(made.terms.items())
    return made


def symbol_atom(name: str, cls: type[SymInt]) -> SymInt:
    found = _interned.get(name)
    if found is None:
        found = _interned[name] = _new_atom(cls, SYMBOL, "0" + name, frozenset((name,)), 0, 2)
        found.name = found.text = name
    return found


def atom(kind: int, args: tuple[Any, ...], cls: type[SymInt] | None = None) -> SymInt:
    """The atom with exactly these arguments, which the caller has brought into normal form."""
    found = _interned.get((kind, args))
    if found is None:
        parts = [arg for arg in args if not isinstance(arg, int)]
        depth = 1 + max(part.depth for part in parts)
        if depth > MAX_NESTING:
            raise too_large(f"a size is nested more than {MAX_NESTING} levels deep")
        weight = 1 + len(args) - len(parts) + sum(part.weight for part in parts)
        key = shortened(f"{kind}({','.join(map(order_key, args))})")
        symbols = NO_SYMBOLS.union(*[part.symbols for part in parts])
        found = _new_atom(cls or type(parts[0]), kind, key, symbols, depth, weight)
        found.args = args
        _interned[kind, args] = found
    return found


def shortened(key: str) -> str:
    return key if len(key) <= 120 else f"{key[:100]}{crc32(key.encode(errors='replace')):x}"


def order_key(value: Any) -> str:
    """A text that sorts sizes the same way in every run."""
    if isinstance(value, int):
        return f"#{value}"
    if not value.key:
        terms = ["*".join([*map(atom_key, monomial), str(n)]) for monomial, n in value.terms.items()]
        value.key = shortened(f"{'+'.join(terms)}+{value.const}")
    return value.key  # type: ignore[no-any-return]


def term_order(term: tuple[Monomial, int]) -> tuple[int, list[str]]:
    """Graded lexicographic order, which polynomial division needs."""
    return -len(term[0]), [factor.key for factor in term[0]]


def polynomial(terms: Terms, const: int = 0) -> Size:
    """The size with these terms. A term may be zero; the empty monomial is added to the constant."""
    const += terms.get((), 0)
    items = [term for term in terms.items() if term[1] and term[0]]
    if not items:
        return const
    if len(items) == 1 and not const and items[0][1] == 1 and len(items[0][0]) == 1:
        return items[0][0][0]
    body = frozenset(items)
    found = _interned.get((body, const))
    if found is not None:
        return found
    if len(items) > limits.SIZE_TERMS:
        raise too_large(f"a size has more than {limits.SIZE_TERMS:,} terms")
    items.sort(key=term_order)
    if len(items[0][0]) > MAX_DEGREE:
        raise too_large(f"a size has a power above {MAX_DEGREE}")
    weight = bool(const) + 0
    for monomial, n in items:
        _check_bits(n)
        weight += n not in (1, -1)
        for factor in monomial:
            weight += factor.weight
    if weight > MAX_WEIGHT:
        raise too_large("a size is too long to write out")
    atoms = tuple({factor: None for monomial, _ in items for factor in monomial})
    symbols = NO_SYMBOLS.union(*[factor.symbols for factor in atoms])
    return _new_sum(dict(items), body, const, atoms, symbols, max([a.depth for a in atoms]), weight)


def _check_bits(number: int) -> None:
    if number.bit_length() > limits.INTEGER_BITS:
        raise too_large(f"an integer in a size has more than {limits.INTEGER_BITS:,} bits")


def _new_sum(
    terms: Terms,
    body: frozenset[tuple[Monomial, int]],
    const: int,
    atoms: tuple[SymInt, ...],
    symbols: frozenset[str],
    depth: int,
    weight: int,
) -> SymInt:
    _check_bits(const)
    made = _interned[body, const] = type(atoms[0])()
    made.kind, made.name, made.key, made.args, made.text = SUM, "", "", (), None
    made.terms, made.body, made.const, made.atoms = terms, body, const, atoms
    made.symbols, made.depth, made.weight = symbols, depth, weight
    return made


def with_const(size: SymInt, const: int) -> SymInt:
    """The same terms with another constant."""
    if const == size.const:
        return size
    if not const and len(size.atoms) == 1 and size.body == size.atoms[0].body:
        return size.atoms[0]
    found = _interned.get((size.body, const))
    if found is not None:
        return found
    weight = size.weight - bool(size.const) + bool(const)
    return _new_sum(size.terms, size.body, const, size.atoms, size.symbols, size.depth, weight)


def add(a: SymInt, b: Size) -> Size:
    found = _sums.get((a, b))
    if found is not None:
        return found
    if isinstance(b, int):
        return remember(_sums, (a, b), with_const(a, a.const + b))
    terms = a.terms.copy()
    for monomial, n in b.terms.items():
        terms[monomial] = terms.get(monomial, 0) + n
    result = polynomial(terms, a.const + b.const)
    # Keeping every partial sum of a long chain alive would take quadratic memory.
    return result if len(terms) > 32 else remember(_sums, (a, b), result)


def monomial_product(a: Monomial, b: Monomial) -> Monomial:
    return tuple(sorted(a + b, key=atom_key)) if a and b else a + b


def all_terms(size: Size) -> Terms:
    """A fresh copy of the terms, with the constant under the empty monomial."""
    if isinstance(size, int):
        return {(): size} if size else {}
    return {**size.terms, (): size.const} if size.const else size.terms.copy()


def multiply(a: SymInt, b: Size) -> Size:
    found = _products.get((a, b))
    if found is not None:
        return found
    if isinstance(b, int):
        terms = {monomial: n * b for monomial, n in a.terms.items()}
        result = polynomial(terms, a.const * b)
    else:
        if len(a.terms) * len(b.terms) > 5 * limits.SIZE_TERMS:
            raise too_large(f"a product of sizes has more than {limits.SIZE_TERMS:,} terms")
        terms = {}
        right = all_terms(b).items()
        for first, m in all_terms(a).items():
            for second, n in right:
                monomial = monomial_product(first, second)
                terms[monomial] = terms.get(monomial, 0) + m * n
        result = polynomial(terms)
    return result if len(terms) > 32 else remember(_products, (a, b), result)


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    const = 1
    for size in sizes:
        if isinstance(size, int):
            const *= size
        else:
            result = size if isinstance(result, int) else multiply(result, size)
    return const if isinstance(result, int) else multiply(result, const)


def total(sizes: Iterable[Size]) -> Size:
    """The sum, in time linear in the number of terms."""
    terms: Terms = {}
    const = 0
    for size in sizes:
        if isinstance(size, int):
            const += size
            continue
        const += size.const
        for monomial, n in size.terms.items():
            terms[monomial] = terms.get(monomial, 0) + n
    return polynomial(terms, const)


def split(size: SymInt, factor: SymInt) -> tuple[Size, Size]:
    """`(c, r)` such that `size == c * factor + r`, where no term of `r` has the atom `factor`."""
    inside: Terms = {}
    outside: Terms = {}
    for monomial, n in size.terms.items():
        if factor in monomial:
            at = monomial.index(factor)
            inside[monomial[:at] + monomial[at + 1 :]] = n
        else:
            outside[monomial] = n
    return polynomial(inside), polynomial(outside, size.const)


def content(size: Size) -> int:
    """The largest integer that divides every coefficient and the constant."""
    return abs(size) if isinstance(size, int) else gcd(size.const, *size.terms.values())


def scaled_down(size: SymInt, divisor: int) -> SymInt:
    """Divide coefficients that are all multiples of `divisor`; the constant is rounded down."""
    if divisor == 1:
        return size
    terms = {monomial: n // divisor for monomial, n in size.terms.items()}
    return polynomial(terms, size.const // divisor)  # type: ignore[return-value]


def leading_coefficient(size: SymInt) -> int:
    return next(iter(size.terms.values()))


def degree(size: SymInt) -> int:
    return len(next(iter(size.terms)))


def is_linear(size: SymInt) -> bool:
    """Whether every term is an integer times one atom."""
    return len(next(iter(size.terms))) == 1


def weight_of(value: Any) -> int:
    return 1 if isinstance(value, int) else value.weight
