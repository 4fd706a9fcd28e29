"""Products of matrices."""

import operator

from ._array import as_array, build, common_kind
from ._layout import axes_in, broadcast_shape, expect
from ._public import public
from ._shaping import ravel, transpose

_MOST_TERMS = 20_000


@public
def matmul(x1, x2, /):
    left, right = as_array(x1), as_array(x2)
    expect(left.ndim > 0 and right.ndim > 0, "matmul takes no scalars")
    inner = left.shape[-1]
    expect(inner == right.shape[-min(right.ndim, 2)], f"{left} and {right} cannot be multiplied")
    rows, columns = left.shape[-2:-1], right.shape[1:][-1:]
    shape = (*broadcast_shape([left.shape[:-2], right.shape[:-2]]), *rows, *columns)
    kind = common_kind([left.dtype, right.dtype])

    def values():
        by_column = (right.T if columns else right[None]).tolist()
        return [
            sum(map(operator.mul, row, column))
            for row in (left if rows else left[None]).tolist()
            for column in by_column
        ]

    # Sums of floats depend on the order of their terms, so only those of integers are known.
    is_known = kind.kind != "f" and left._listed() and right._listed() and max(left.ndim, right.ndim) <= 2
    return build(
        shape, kind, is_known and left.size * right.size <= _MOST_TERMS * inner and values
    )._or_scalar()


@public
def tensordot(a, b, axes=2):
    a, b = as_array(a), as_array(b)
    summed = (list(range(-axes, 0)), list(range(axes))) if isinstance(axes, int) else axes
    of_a, of_b = axes_in(summed[0], a.ndim), axes_in(summed[1], b.ndim)
    expect([a.shape[n] for n in of_a] == [b.shape[n] for n in of_b], f"{a} and {b} cannot be multiplied")
    kept = [
        size for array, gone in ((a, of_a), (b, of_b)) for n, size in enumerate(array.shape) if n not in gone
    ]
    return build(kept, common_kind([a.dtype, b.dtype]))


@public
def dot(a, b):
    a, b = as_array(a), as_array(b)
    if not a.shape or not b.shape:
        return a * b
    return matmul(a, b) if b.ndim <= 2 else tensordot(a, b, (-1, -2))


@public
def outer(a, b):
    return ravel(a)[:, None] * ravel(b)[None, :]


@public
def einsum(subscripts, /, *operands):
    """Any sum of products, as an elementwise product and then a sum."""
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    terms, letters = inputs.split(","), sorted(set(inputs) - {","})
    if "." in letters or any(len(set(term)) < len(term) for term in terms):
        raise TypeError("an ellipsis or a diagonal is not modelled")
    output = output if arrow else [letter for letter in letters if inputs.count(letter) == 1]
    expect(len(terms) == len(operands), f"{subscripts!r} does not have {len(operands)} operands")
    letters = [*output, *[letter for letter in letters if letter not in output]]
    product = None
    for term, operand in zip(terms, operands):
        expect(as_array(operand).ndim == len(term), f"{as_array(operand)} does not have the axes {term!r}")
        aligned = transpose(operand, [term.index(letter) for letter in letters if letter in term])
        aligned = aligned[(*[slice(None) if letter in term else None for letter in letters], ...)]
        product = aligned if product is None else as_array(product * aligned)
    summed = tuple(range(len(output), len(letters)))
    return product.sum(summed, product.dtype) if summed else product._or_scalar()
