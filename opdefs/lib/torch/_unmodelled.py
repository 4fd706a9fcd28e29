"""Names that PyTorch has and shapecli does not model, so that `hasattr` answers as PyTorch does."""

from _interpreter import opaque

# A name that ends in `*` stands for all that start so.
_NAMES = {
    "torch": """
        AcceleratorError Event Future OutOfMemoryError Script* Storage Stream Tag TypedStorage
        UntypedStorage BFloat16Storage BoolStorage ByteStorage CharStorage DoubleStorage FloatStorage
        HalfStorage IntStorage LongStorage ShortStorage accelerator ao autocast_* batch_norm_* bit bits*
        classes cudnn_* dequantize eig empty_quantized export fbgemm_* float4_e2m1fn_x2 fork from_dlpack
        from_file frombuffer functional futures get_autocast_* get_deterministic_debug_mode
        get_device_module get_num_interop_threads has_lapack has_mkl has_openmp has_spectral hsmm hspmm hub
        int1 int2 int3 int4 int5 int6 int7 int_repr is_anomaly_* is_autocast_*
        is_deterministic_algorithms_warn_only_enabled is_distributed is_storage is_vulkan_available
        legacy_contiguous_format lobpcg lstsq masked matrix_rank miopen_* mkldnn_* monitor mtia
        multiprocessing native_norm package per_channel_* per_tensor_* q_* qint32 qint8 qscheme
        quantization quantize_* quantized_* quasirandom quint* random return_types saddmm serialization
        set_autocast_* set_deterministic_debug_mode slice_inverse smm solve sparse sparse_* sspaddmm storage
        symeig testing to_dlpack torch_version typename types uint1 uint2 uint3 uint4 uint5 uint6 uint7 wait
        while_loop _*
    """,
    "torch.Tensor": """
        apply_ as_subclass ccol_indices coalesce col_indices const_data_ptr crow_indices data_ptr dense_dim
        dequantize dim_order eig grad_dtype index indices int_repr ipu is_coalesced is_distributed is_ipu
        is_maia is_shared is_sparse_csr is_vulkan lstsq map2_ map_ module_load mtia output_nr
        q_per_channel_* q_scale q_zero_point qscheme reinforce resize_as_sparse_ row_indices
        slice_inverse smm solve sparse_dim sparse_mask sparse_resize_* sspaddmm storage storage_type symeig
        to_mkldnn to_sparse* untyped_storage volatile xpu _base
    """,
    "torch.linalg": "LinAlgError",
    "torch.nn": """
        Container LinearCrossEntropyOptions common_types factory_kwargs grad intrinsic qat quantizable
        quantized _reduction
    """,
    "torch.nn.Module": """
        _backward_hooks _backward_pre_hooks _compiled_call_impl _fill_padding_idx_with_zero _forward_hooks_*
        _forward_pre_hooks_with_kwargs _init_flat_weights _load_state_dict_post_hooks
        _load_state_dict_pre_hooks _named_members _save_to_state_dict _slow_forward _state_dict_hooks
        _state_dict_pre_hooks _update_flat_weights check_forward_args check_hidden_size
        get_expected_cell_size get_expected_hidden_size merge_masks permute_hidden use_nested_tensor
    """,
    "torch.distributions.Distribution": """
        arg_constraints cdf enumerate_support has_enumerate_support icdf param_shape perplexity sample_n
        support _param _num_events _unbroadcasted_scale_tril _validate_args
    """,
    "torch.nn.functional": """
        ScalingType SwizzleType Tensor grad scaled_grouped_mm scaled_mm torch _*
    """,
    "torch.nn.attention": "bias experimental flex_attention varlen _*",
    "torch.nn.utils": """
        convert_* fuse_* fusion init memory_format prune stateless _*
    """,
    "torch.amp": "_*",
    "torch.autograd": """
        DeviceType NestedIOFunction Profiler* SavedTensor anomaly_mode forward_ad gradcheck
        gradgradcheck is_multithreading_enabled profiler_* set_multithreading_enabled _*
    """,
    "torch.backends": """
        cpu cusparselt kleidiai mha miopen mkl* nnpack openmp opt_einsum python_* quantized
    """,
    "torch.compiler": """
        config get_default_backend keep_* list_backends load_* save_cache_artifacts set_default_backend
        set_enable_guard_collectives skip_* substitute_in_graph wrap_numpy _*
    """,
    "torch.jit": """
        CompilationUnit Error Final Future isinstance RecursiveScript* ScriptFunction ScriptWarning
        TopLevelTracedModule TracedModule TracerWarning TracingCheckError annotations enable_onednn_fusion
        frontend fuser load onednn_fusion_enabled optimize_for_inference optimized_execution save
        set_fusion_strategy strict_fusion trace_module _*
    """,
    "torch.library": "EffectType fallthrough_kernel get_kernel infer_schema wrap_triton _*",
}
# What only serves tracers, profilers, devices, files or other processes. Each name stands for all below it.
_HARMLESS = """
    _C._log_api_usage_once _dynamo _inductor _jit_internal accelerator autograd.detect_anomaly
    autograd.graph autograd.profiler backends compiler cuda distributed.all_reduce distributed.barrier
    distributed.broadcast distributed.elastic export fx hub jit load mps multiprocessing
    nn.attention.sdpa_kernel onnx profiler random serialization testing utils.benchmark utils.data
    utils.model_zoo utils.tensorboard xpu Tensor.data_ptr Tensor.storage Tensor.untyped_storage
"""


def is_harmless(name):
    return f"{name}.".startswith(tuple([f"torch.{part}." for part in _HARMLESS.split()]))


_parsed = {}


def is_listed(module, name):
    if module not in _parsed:
        names = _NAMES.get(module, "").split()
        _parsed[module] = set(names), tuple([listed[:-1] for listed in names if listed.endswith("*")])
    names, prefixes = _parsed[module]
    return name in names or (name.startswith(prefixes) and not name.startswith("__"))


def member(module, name):
    """What a module gives for a name that it lacks. In one without a list, any name may be real."""
    if name.startswith("__") or (module in _NAMES and not is_listed(module, name)):
        raise AttributeError(f"module '{module}' has no attribute '{name}'")
    return opaque(f"{module}.{name}")
