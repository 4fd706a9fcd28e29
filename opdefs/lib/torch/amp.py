"""Autocast: within it, some ops get their floating-point arguments in another dtype."""

import _shapecli
import torch
from torch._switch import Switch, unchanged

_LOWER = """
    conv1d conv2d conv3d convolution _convolution conv_tbc conv_transpose1d conv_transpose2d conv_transpose3d
    linear matmul __rmatmul__ mm bmm addmm addbmm baddbmm linalg_vecdot prelu einsum tensordot inner
    scaled_dot_product_attention multi_head_attention_forward
"""
_FULL = """
    binary_cross_entropy_with_logits cosine_embedding_loss cross_entropy cross_entropy_loss nll_loss nll_loss2d
    hinge_embedding_loss huber_loss kl_div l1_loss margin_ranking_loss mse_loss multi_margin_loss
    multilabel_margin_loss poisson_nll_loss smooth_l1_loss soft_margin_loss triplet_margin_loss cdist prod
"""
_POLICIES = {
    "cpu": {
        "lower": _LOWER + "lstm",
        "full": _FULL
        + """
            avg_pool3d adaptive_avg_pool3d adaptive_max_pool3d max_pool3d max_unpool2d max_unpool3d
            fractional_max_pool2d fractional_max_pool3d grid_sample grid_sampler binary_cross_entropy ctc_loss
            polar quantile nanquantile stft trace view_as_complex cholesky cholesky_inverse cholesky_solve
            inverse pinverse lu_solve ormqr geqrf qr svd triangular_solve linalg_cholesky linalg_cholesky_ex
            linalg_cond linalg_eig linalg_eigh linalg_eigvals linalg_eigvalsh linalg_householder_product
            linalg_inv linalg_inv_ex linalg_lstsq linalg_matrix_rank linalg_qr linalg_solve linalg_svd
            linalg_svdvals linalg_tensorinv linalg_tensorsolve fft_fft fft_ifft fft_fft2 fft_ifft2 fft_fftn
            fft_ifftn fft_rfft fft_irfft fft_rfft2 fft_irfft2 fft_rfftn fft_irfftn fft_hfft fft_ihfft
        """,
        "widest": "index_copy",
    },
    "cuda": {
        "lower": _LOWER
        + "addmv addr mv chain_matmul linalg_multi_dot lstm gru rnn_tanh rnn_relu "
        + "lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell",
        "full": _FULL
        + """
            acos asin cosh sinh tan erfinv exp expm1 log log10 log1p log2 reciprocal rsqrt pow __rpow__ __rtruediv__
            softplus layer_norm native_layer_norm group_norm rms_norm norm linalg_vector_norm linalg_matrix_norm
            normalize cosine_similarity dist pdist renorm logsumexp softmax log_softmax softmin sum cumsum cumprod
            interpolate
        """,
        "widest": "addcdiv addcmul atan2 bilinear cross dot vdot grid_sample grid_sampler index_put scatter_add",
    },
}
_POLICY_OF = {
    (device, name): policy
    for device, policies in _POLICIES.items()
    for policy, names in policies.items()
    for name in names.split()
}
_dtypes = {"cpu": torch.bfloat16, "cuda": torch.float16}
_active = set()


def _eligible(value):
    return torch.is_tensor(value) and value.is_floating_point() and value.dtype != torch.float64


def _cast(value, device, dtype):
    if isinstance(value, (list, tuple)) and any(map(torch.is_tensor, value)):
        return [_cast(item, device, dtype) for item in value]
    return value.to(dtype) if _eligible(value) and value.device.type == device else value


def _policy(device, name, args, kwargs):
    # Only the reflecting and replicating pads have kernels of their own, which the CPU runs in float32.
    if name == "pad" and device == "cpu":
        return "full" if kwargs.get("mode", args[2:3] and args[2]) in ("reflect", "replicate") else None
    return None if kwargs.get("out") is not None else _POLICY_OF.get((device, name))


def _autocast_call(name, args, kwargs):
    for device in _active:
        policy = _policy(device, name, args, kwargs)
        if policy is not None:
            wide = any(
                _eligible(value) and value.dtype == torch.float32 for value in [*args, *kwargs.values()]
            )
            dtype = torch.float32 if policy == "full" or (policy == "widest" and wide) else _dtypes[device]
            args = [_cast(value, device, dtype) for value in args]
            kwargs = {key: _cast(value, device, dtype) for key, value in kwargs.items()}
    return args, kwargs


class autocast(Switch):
    def __init__(self, device_type, dtype=None, enabled=True, cache_enabled=None):
        self.device, self.dtype = device_type, dtype
        self.enabled = enabled and dtype in (None, torch.float16, torch.bfloat16)
        self._before = []
        if self.enabled and device_type not in _POLICIES:
            _shapecli.unsupported(f"autocast on {device_type} is not supported")

    def _switch(self, enabled, dtype):
        (_active.add if enabled else _active.discard)(self.device)
        _dtypes[self.device] = dtype
        _shapecli.set_call_hook(_autocast_call if _active else None)

    def __enter__(self):
        self._before.append((self.device in _active, _dtypes.get(self.device)))
        self._switch(self.enabled, self.dtype or _dtypes.get(self.device))
        return self

    def __exit__(self, kind, error, trace):
        self._switch(*self._before.pop())


def is_autocast_enabled(device_type="cuda"):
    return device_type in _active


def is_autocast_cpu_enabled():
    return "cpu" in _active


def get_autocast_dtype(device_type):
    return _dtypes[device_type]


def get_autocast_gpu_dtype():
    return _dtypes["cuda"]


def get_autocast_cpu_dtype():
    return _dtypes["cpu"]


def custom_fwd(fwd=None, *, device_type="cuda", cast_inputs=None):
    if fwd is None:
        return lambda function: custom_fwd(function, device_type=device_type, cast_inputs=cast_inputs)

    def forward(*args, **kwargs):
        if cast_inputs is None or device_type not in _active:
            return fwd(*args, **kwargs)
        with autocast(device_type, enabled=False):
            return fwd(*[_cast(value, device_type, cast_inputs) for value in args], **kwargs)

    return forward


custom_bwd = unchanged


class GradScaler(Switch):
    def scale(self, outputs):
        return outputs
