"""The names that numpy has and shapecli does not model. They are opaque; any other is an error."""

# A name that ends in `*` stands for all that start so.
_NAMES = """
    False_ ScalarType True_ angle apply_* argpartition array2string array_equiv array_repr array_str
    asarray_chkfinite asmatrix astype atleast_3d average bartlett base_repr binary_repr bitwise_count
    bitwise_invert bitwise_left_shift bitwise_right_shift blackman block bmat broadcast busday* bytes_ c_
    can_cast cdouble char character choose clongdouble common_type complex128 complex256 complex64
    complexfloating compress conj conjugate convolve core corrcoef correlate cov cross csingle
    ctypeslib cumulative_* datetime* diag_indices* diagflat digitize divmod dsplit dtypes ediff1d einsum_path
    emath errstate euler_gamma exceptions extract f2py fft fix flatiter flexible float128
    format_float_* frexp from_dlpack frombuffer fromfile fromfunction frompyfunc fromregex
    fromstring genfromtxt geomspace get* gradient heaviside histogram* hsplit i0 imag index_exp info
    inner intersect1d is_busday iscomplex* isdtype isfortran isin isnat isneginf isposinf isreal*
    iterable kaiser kron ldexp lexsort lib little_endian load loadtxt logaddexp2 longdouble ma mask_indices
    matrix matrix_transpose matvec may_share_memory memmap min_scalar_type mintypecode modf nanarg* nancum*
    nanmax nanmean nanmedian nanmin nanpercentile nanprod nanquantile nanstd nansum nanvar ndenumerate ndindex
    nditer nested_iters nextafter object_ packbits partition percentile piecewise poly* printoptions
    promote_types ptp quantile ravel_multi_index real real_if_close rec recarray record require resize
    result_type rollaxis roots row_stack save* sctypeDict select set* shares_memory show_* signbit sinc
    sort_complex spacing str_ strings test testing timedelta64 trapezoid tril_indices_from trim_zeros
    triu_indices_from typecodes typename typing uintp ulong ulonglong union1d unique_* unpackbits
    unravel_index unstack unwrap vander vdot vecdot vecmat version void vsplit
    conftest distutils matlib matrixlib tests _core __version__
"""
MEMBERS = {
    "dtype": """alignment base byteorder char descr fields flags hasobject isalignedstruct isbuiltin isnative
        metadata names ndim newbyteorder num shape str subdtype""",
    "integer": "is_integer",
    "float64": "fromhex hex",
}
_PREFIXES = tuple([name[:-1] for name in _NAMES.split() if name.endswith("*")])


def is_listed(name):
    return name in _NAMES.split() or name.startswith(_PREFIXES)


def has(module, name):
    return None if module != "numpy" or name.startswith("_") else is_listed(name)
