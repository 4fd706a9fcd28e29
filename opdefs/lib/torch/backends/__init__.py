"""Settings of the kernels, which have no bearing on shapes."""

from torch._switch import Switch, never, nothing


class _Backend:
    is_available = is_built = is_acceptable = never
    enable_flash_sdp = enable_math_sdp = enable_mem_efficient_sdp = enable_cudnn_sdp = version = nothing
    flags = sdp_kernel = Switch
    enabled = benchmark = deterministic = allow_tf32 = False


cuda, cudnn, mps, mkl, mkldnn = (_Backend() for _ in range(5))
cuda.matmul = _Backend()
