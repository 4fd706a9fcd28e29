"""In which dtype autocast runs each op."""

from _interpreter import unsupported

import torch

_LOWER = """
    conv1d conv2d conv3d convolution _convolution conv_tbc conv_transpose1d conv_transpose2d
    conv_transpose3d linear matmul __rmatmul__ mm bmm addmm addbmm baddbmm linalg_vecdot prelu chain_matmul
    linalg_multi_dot scaled_dot_product_attention multi_head_attention_forward lstm rnn_tanh rnn_relu
    rnn_tanh_cell rnn_relu_cell einsum tensordot inner
"""
_FULL = """
    binary_cross_entropy_with_logits cosine_embedding_loss cross_entropy cross_entropy_loss nll_loss
    nll_loss2d hinge_embedding_loss huber_loss kl_div l1_loss margin_ranking_loss mse_loss multi_margin_loss
    multilabel_margin_loss poisson_nll_loss smooth_l1_loss soft_margin_loss triplet_margin_loss cdist prod
    linear_cross_entropy
"""
_POLICIES = {
    "cpu": {
        "lower": _LOWER + "affine_grid",
        "full": _FULL
        + """
            avg_pool3d adaptive_avg_pool3d adaptive_max_pool3d max_pool3d max_unpool2d max_unpool3d
            fractional_max_pool2d fractional_max_pool3d grid_sample grid_sampler binary_cross_entropy
            ctc_loss polar quantile nanquantile stft trace view_as_complex cholesky cholesky_inverse
            cholesky_solve inverse pinverse lu_solve ormqr geqrf qr svd triangular_solve linalg_cholesky
            linalg_cholesky_ex linalg_cond linalg_eig linalg_eigh linalg_eigvals linalg_eigvalsh
            linalg_householder_product linalg_inv linalg_inv_ex linalg_lstsq linalg_matrix_rank linalg_qr
            linalg_solve linalg_svd linalg_svdvals linalg_tensorinv linalg_tensorsolve fft_fft fft_ifft
            fft_fft2 fft_ifft2 fft_fftn fft_ifftn fft_rfft fft_irfft fft_rfft2 fft_irfft2 fft_rfftn
            fft_irfftn fft_hfft fft_ihfft grid_sampler_2d grid_sampler_3d lp_pool3d max_unpool1d lu orgqr
            pad local_response_norm fake_quantize_per_tensor_affine interpolate
        """,
        "widest": "index_copy cat stack",
        "state": "gru gru_cell lstm_cell",
        "unknown": "cov corrcoef linalg_pinv linalg_matrix_power matrix_power linalg_matrix_exp matrix_exp",
    },
    "cuda": {
        "lower": _LOWER + "addmv addr mv gru lstm_cell gru_cell",
        "full": _FULL
        + """
            acos asin cosh sinh tan erfinv exp expm1 log log10 log1p log2 reciprocal rsqrt pow __rpow__
            __rtruediv__ softplus layer_norm native_layer_norm group_norm rms_norm norm linalg_vector_norm
            linalg_matrix_norm normalize cosine_similarity dist pdist renorm logsumexp softmax log_softmax
            softmin sum cumsum cumprod interpolate
        """,
        "widest": """
            addcdiv addcmul atan2 bilinear cross dot vdot grid_sample grid_sampler index_put scatter_add
        """,
        "refused": "binary_cross_entropy",
    },
}
_POLICY_OF = {
    (device, name): policy
    for device, policies in _POLICIES.items()
    for policy, names in policies.items()
    for name in names.split()
}


def _argument(args, kwargs, position, name, default=None):
    return args[position] if position < len(args) else kwargs.get(name, default)


def _einsum_contracts(args, kwargs):
    operands = args[1] if len(args) == 2 and isinstance(args[1], (list, tuple)) else args[1:]
    if not isinstance(args[0], str) or len(operands) > 2:
        unsupported("autocast of an einsum with sublists or more than two operands")
    terms, _, kept = args[0].replace(" ", "").partition("->")
    sizes = []
    for term, tensor in zip(terms.split(","), operands):
        front, _, back = term.partition("...")
        sizes.append(dict(zip(front, tensor.shape)) | dict(zip(back[::-1], tensor.shape[::-1])))
    if len(sizes) < 2:
        return False
    return any(
        size != 1 and sizes[1].get(label, 1) != 1 for label, size in sizes[0].items() if label not in kept
    )


def _tensordot_keeps_a_dimension(args, kwargs):
    dims = _argument(args, kwargs, 2, "dims", 2)
    count = dims if isinstance(dims, int) else len(dims[0])
    return args[0].ndim > count or args[1].ndim > count


def _pad_has_own_kernel(args, kwargs):
    mode, sides = _argument(args, kwargs, 2, "mode"), len(_argument(args, kwargs, 1, "pad"))
    return mode == "replicate" or (mode == "reflect" and sides < 6)


# On the CPU these are made of other ops, and only some calls reach one that autocast changes.
_CPU_CONDITIONS = {
    "einsum": _einsum_contracts,
    "tensordot": _tensordot_keeps_a_dimension,
    "inner": lambda args, kwargs: args[0].ndim * args[1].ndim > 1,
    "pad": _pad_has_own_kernel,
    "max_pool3d": lambda args, kwargs: not _argument(args, kwargs, 6, "return_indices"),
    "local_response_norm": lambda args, kwargs: args[0].ndim > 3,
    "interpolate": lambda args, kwargs: args[0].ndim == 5 and _argument(args, kwargs, 3, "mode") == "area",
}
_CHECK_DTYPES_FIRST_ON_CPU = ("tensordot", "inner", "linalg_multi_dot", "chain_matmul")


def _is_spared_on_cpu(name, args, kwargs, dtypes):
    if name in _CHECK_DTYPES_FIRST_ON_CPU and len(set(dtypes)) > 1:
        return True
    return name in _CPU_CONDITIONS and not _CPU_CONDITIONS[name](args, kwargs)


def is_eligible(value, device):
    is_float = torch.is_tensor(value) and value.is_floating_point()
    return is_float and value.dtype != torch.float64 and value.device.type == device


def dtype_for(device, lower, name, args, kwargs):
    """The dtype to which the floating-point arguments are cast, or None."""
    policy = _POLICY_OF.get((device, name))
    if policy is None or kwargs.get("out") is not None:
        return None
    values = [*args, *kwargs.values()]
    values += [item for value in values if isinstance(value, (list, tuple)) for item in value]
    dtypes = [value.dtype for value in values if is_eligible(value, device)]
    if not dtypes or (device == "cpu" and _is_spared_on_cpu(name, args, kwargs, dtypes)):
        return None
    if policy == "widest" and not set(dtypes) <= {lower, torch.float32}:
        raise RuntimeError(f"under autocast to {lower}, {name} takes only that dtype and float32")
    if policy == "unknown":
        unsupported(f"autocast of {name}")
    if policy == "refused":
        raise RuntimeError(f"autocast on {device} refuses {name}; use the form that takes logits")
    if policy == "state":
        state = args[2] if name == "gru" and args[1].dtype == torch.int64 else args[1]
        dtypes = [(state[-1] if name == "lstm_cell" else state).dtype]
    is_full = policy == "full" or (policy != "lower" and torch.float32 in dtypes)
    return torch.float32 if is_full else lower
