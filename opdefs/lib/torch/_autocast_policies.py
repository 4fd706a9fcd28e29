"""In which dtype autocast runs each op."""

from _interpreter import unsupported

import torch

_LOWER = """
    conv1d conv2d conv3d _convolution conv_tbc conv_transpose1d conv_transpose2d conv_transpose3d linear
    matmul mm bmm addmm addbmm baddbmm linalg_vecdot prelu scaled_dot_product_attention
"""
_LOSSES = """
    binary_cross_entropy_with_logits cosine_embedding_loss nll_loss nll_loss2d hinge_embedding_loss huber_loss
    kl_div l1_loss margin_ranking_loss mse_loss multi_margin_loss multilabel_margin_loss poisson_nll_loss
    smooth_l1_loss soft_margin_loss triplet_margin_loss
"""
# The ops for which PyTorch's dispatcher has an autocast kernel. A test holds these lists to it.
REGISTERED = {
    "cpu": {
        "lower": f"{_LOWER} _addmm_activation _native_multi_head_attention mkldnn_rnn_layer",
        "full": f"""{_LOSSES}
            binary_cross_entropy cross_entropy_loss ctc_loss multilabel_margin_loss_forward avg_pool3d
            adaptive_avg_pool3d adaptive_max_pool3d max_pool3d max_unpool2d max_unpool3d fractional_max_pool2d
            fractional_max_pool3d grid_sampler grid_sampler_2d grid_sampler_3d _grid_sampler_2d_cpu_fallback
            reflection_pad1d reflection_pad2d replication_pad1d replication_pad2d replication_pad3d cdist prod
            polar quantile nanquantile stft trace view_as_complex fake_quantize_per_tensor_affine cholesky
            cholesky_inverse cholesky_solve inverse pinverse lu_solve _lu_with_info orgqr ormqr geqrf qr svd
            triangular_solve linalg_cholesky linalg_cholesky_ex linalg_cond linalg_eig linalg_eigh
            linalg_eigvals linalg_eigvalsh linalg_householder_product linalg_inv linalg_inv_ex linalg_lstsq
            linalg_matrix_rank linalg_qr linalg_solve linalg_svd linalg_svdvals linalg_tensorinv
            linalg_tensorsolve fft_fft fft_ifft fft_fft2 fft_ifft2 fft_fftn fft_ifftn fft_rfft fft_irfft
            fft_rfft2 fft_irfft2 fft_rfftn fft_irfftn fft_hfft fft_ihfft
        """,
        "widest": "index_copy cat stack",
    },
    "cuda": {
        "lower": f"""{_LOWER}
            convolution cudnn_convolution cudnn_convolution_transpose addmv addr mv chain_matmul einsum
            linalg_multi_dot _scaled_dot_product_flash_attention lstm_cell gru_cell rnn_tanh_cell
            rnn_relu_cell _thnn_fused_gru_cell _thnn_fused_lstm_cell
        """,
        "full": f"""{_LOSSES}
            acos asin cosh sinh tan erfinv exp expm1 log log10 log1p log2 reciprocal rsqrt pow softplus
            layer_norm native_layer_norm group_norm rms_norm norm frobenius_norm nuclear_norm
            linalg_vector_norm linalg_matrix_norm cosine_similarity cdist dist pdist renorm logsumexp softmax
            log_softmax sum prod cumsum cumprod upsample_nearest1d upsample_nearest2d upsample_nearest3d
            upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d
            _upsample_bicubic2d_aa _upsample_bilinear2d_aa _upsample_nearest_exact1d _upsample_nearest_exact2d
            _upsample_nearest_exact3d
        """,
        "widest": """
            addcdiv addcmul atan2 bilinear cross dot vdot grid_sampler index_put scatter_add tensordot
        """,
        "refused": "binary_cross_entropy",
    },
}
# The ops that PyTorch makes of those, where that shows in the result.
_COMPOSED_ON_BOTH = "rmatmul linalg_matmul multi_head_attention_forward lstm rnn_tanh rnn_relu"
_COMPOSED = {
    "cpu": {
        "lower": f"""{_COMPOSED_ON_BOTH}
            rnn_tanh_cell rnn_relu_cell einsum inner tensordot chain_matmul linalg_multi_dot affine_grid
            affine_grid_generator
        """,
        "full": """
            cross_entropy linear_cross_entropy nll_loss_nd grid_sample lp_pool3d max_unpool1d lu pad
            local_response_norm interpolate adaptive_max_pool3d_with_indices
            fractional_max_pool2d_with_indices fractional_max_pool3d_with_indices
        """,
        "widest": "concat concatenate hstack vstack row_stack dstack column_stack",
        "state": "gru gru_cell lstm_cell",
        "unknown": """
            cov corrcoef linalg_pinv linalg_matrix_power matrix_power linalg_matrix_exp matrix_exp svd_lowrank
            pca_lowrank _trilinear
        """,
    },
    "cuda": {
        "lower": f"{_COMPOSED_ON_BOTH} gru",
        "full": """
            cross_entropy cross_entropy_loss linear_cross_entropy nll_loss_nd gaussian_nll_loss
            multilabel_soft_margin_loss __rpow__ __rtruediv__ __rdiv__ normalize linalg_norm norm_except_dim
            local_response_norm lp_pool1d lp_pool2d lp_pool3d softmin gumbel_softmax special_logsumexp
            sum_to_size trapezoid trapz cumulative_trapezoid interpolate upsample upsample_nearest
            upsample_bilinear
        """,
        "widest": "grid_sample inner",
        "unknown": "svd_lowrank pca_lowrank",
    },
}
# These register kernels of their own: FlexAttention, and the ops of torchvision.
_ELSEWHERE = {
    "cpu": {"lower": "flex_attention", "full": "nms", "full and back": "roi_align"},
    "cuda": {
        "lower": "flex_attention",
        "full": "nms",
        "full and back": "roi_align roi_pool ps_roi_align ps_roi_pool deform_conv2d",
    },
}
_POLICY_OF = {
    (device, name): policy
    for table in (REGISTERED, _COMPOSED, _ELSEWHERE)
    for device, policies in table.items()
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
    count = dims if isinstance(dims, int) else len(dims if args[3:] else dims[0])
    return args[0].ndim > count or args[1].ndim > count


def _pad_has_own_kernel(args, kwargs):
    mode, sides = _argument(args, kwargs, 2, "mode"), len(_argument(args, kwargs, 1, "pad"))
    return mode == "replicate" or (mode == "reflect" and sides < 6)


# These are made of other ops, and only some calls reach one that autocast changes.
_CPU_CONDITIONS = {
    "einsum": _einsum_contracts,
    "tensordot": _tensordot_keeps_a_dimension,
    "inner": lambda args, kwargs: args[0].ndim * args[1].ndim > 1,
    "pad": _pad_has_own_kernel,
    "chain_matmul": lambda args, kwargs: len(args if torch.is_tensor(args[0]) else args[0]) > 1,
    "_convolution": lambda args, kwargs: len(args) + len(kwargs) < 13,
    "fake_quantize_per_tensor_affine": lambda args, kwargs: (
        not torch.is_tensor(_argument(args, kwargs, 1, "scale"))
    ),
    "max_pool3d": lambda args, kwargs: not _argument(args, kwargs, 6, "return_indices"),
    "local_response_norm": lambda args, kwargs: args[0].ndim > 3,
    "interpolate": lambda args, kwargs: args[0].ndim == 5 and _argument(args, kwargs, 3, "mode") == "area",
}
_CUDA_CONDITIONS = {
    **dict.fromkeys(
        ["interpolate", "upsample"], lambda args, kwargs: _argument(args, kwargs, 3, "mode") != "area"
    ),
    "inner": lambda args, kwargs: args[0].ndim * args[1].ndim > 0,
    "sum_to_size": lambda args, kwargs: (
        args[0].shape != tuple(args[1] if isinstance(args[1], (list, tuple)) else args[1:])
    ),
}
_CHECK_DTYPES_FIRST_ON_CPU = ("tensordot", "inner", "linalg_multi_dot", "chain_matmul")


def _is_spared(device, name, args, kwargs, dtypes):
    if device == "cpu" and name in _CHECK_DTYPES_FIRST_ON_CPU and len(set(dtypes)) > 1:
        return True
    conditions = _CPU_CONDITIONS if device == "cpu" else _CUDA_CONDITIONS
    return name in conditions and not conditions[name](args, kwargs)


def casts_back(device, name):
    """Whether the results get the dtype that the first argument had."""
    return _POLICY_OF.get((device, name)) == "full and back"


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
    if not dtypes or _is_spared(device, name, args, kwargs, dtypes):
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
    is_full = policy.startswith("full") or (policy != "lower" and torch.float32 in dtypes)
    return torch.float32 if is_full else lower
