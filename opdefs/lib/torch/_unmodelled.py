"""Names that PyTorch has and shapecli does not model, so that `hasattr` answers as PyTorch does."""

from _interpreter import opaque

_OF_ACCELERATORS = """
    Event MemPool NewType Stream StreamContext can_device_access_peer change_current_allocator clock_rate
    current_device current_stream default_generators device_memory_used device_of get_arch_list
    get_device_capability get_device_name get_device_properties get_gencode_flags get_rng_state*
    get_stream_from_external graph graph_pool_handle graphs init initial_seed is_tf32_supported lru_cache
    make_graphed_callables max_memory_* mem_get_info memory* *_per_process_memory_fraction power_draw random
    reset_* seed seed_all set_rng_state* set_stream streams temperature traceback use_mem_pool utilization _*
"""
# A `*` at one end of a name stands for any text.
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
        _*
        *Type *Storage *Logger *Context *Spec *Stats *Key *KeySet *Guard *Module *State *Schema AVG AliasDb
        Argument BenchmarkConfig Block BufferDict CallStack Capsule Code CompilationUnit
        ConcreteModuleTypeBuilder DeepCopyMemoTable DisableTorchFunction* ErrorReport ExecutionPlan FatalError
        FileCheck Gradient Graph IODescriptor JITException LoggerBase ModuleDict Node OperatorInfo PRIVATE_OPS
        ParameterDict PyTorchFile* SUM StorageBase ThroughputBenchmark USE_* Use Value *indices_copy
        choose_qparams_optimized classproperty compiled_with_cxx11_abi contrib cpp fused_moving_avg_* numa
        get_file_path import_ir_* init_num_threads is_warn_always_enabled merge_type_from_type_comment
        nativert parse_* prepare_multiprocessing_environment profiler_* resize_as_sparse_ sym_fresh_size
        thread_safe_generator unify_type_list values_copy windows
    """,
    "torch.Tensor": """
        apply_ as_subclass ccol_indices coalesce col_indices const_data_ptr crow_indices data_ptr dense_dim
        dequantize dim_order eig grad_dtype index indices int_repr ipu is_coalesced is_distributed is_ipu
        is_maia is_shared is_sparse_csr is_vulkan lstsq map2_ map_ module_load mtia output_nr
        q_per_channel_* q_scale q_zero_point qscheme reinforce resize_as_sparse_ row_indices
        slice_inverse smm solve sparse_dim sparse_mask sparse_resize_* sspaddmm storage storage_type symeig
        to_mkldnn name record_stream to_sparse* untyped_storage volatile xpu _base
    """,
    "torch.linalg": "LinAlgError common_notes",
    "torch.fft": "common_args factory_common_args",
    "torch.special": "common_args multi_dim_common",
    "torch.nn.init": "_*",
    "torch.nn": """
        Container LinearCrossEntropyOptions common_types factory_kwargs grad intrinsic qat quantizable
        quantized _reduction backends cpp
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
        grad scaled_grouped_mm _* BroadcastingList* DType GRID_SAMPLE_* np
        *_notes assert_int_or_pair boolean_dispatch handle_torch_function has_torch_function*
    """,
    "torch.nn.attention": """
        bias experimental _* SDPAParams WARN_* can_use_* *_impl *_impls warn
    """,
    "torch.nn.utils": """
        fuse_* fusion init memory_format prune stateless _*
    """,
    "torch.utils": """
        ThroughputBenchmark backcompat backend_registration benchmark bundled_inputs cmake_prefix_path
        collect_env copyreg cpp_* data debug_log deterministic dlpack file_baton flop_counter *_backend
        get_cpp_backtrace hipify jit mkldnn mobile_optimizer model_* module_tracker serialization set_module
        show_pickle tensorboard throughput_benchmark viz weak _*
    """,
    "torch.optim": "sparse_adam swap_in_optimizer_params_and_state _*",
    "torch.optim.lr_scheduler": """
        Counter EPOCH_DEPRECATION_WARNING Self SupportsFloat TypedDict annotations bisect_right inf override
        partial ref types wraps _*
    """,
    "torch.amp": "_*",
    "torch.autograd": """
        DeviceType NestedIOFunction Profiler* SavedTensor anomaly_mode gradcheck
        gradgradcheck is_multithreading_enabled profiler_* set_multithreading_enabled _*
        enforce_grad_layout_policy *_torch_function is_tensor_like is_view_replay_enabled kineto_available
    """,
    "torch.backends": """
        cpu cusparselt kleidiai miopen mkl* nnpack openmp opt_einsum python_* quantized m xeon xnnpack
    """,
    "torch.compiler": """
        config get_default_backend keep_* list_backends load_* save_cache_artifacts set_default_backend
        set_enable_guard_collectives skip_* substitute_in_graph wrap_numpy _*
        CacheInfo F FuncType NestedCompileRegionOptions
    """,
    "torch.jit": """
        CompilationUnit Error Final Future RecursiveScript* ScriptFunction ScriptWarning
        TopLevelTracedModule TracedModule TracerWarning TracingCheckError annotations enable_onednn_fusion
        frontend fuser load onednn_fusion_enabled optimize_for_inference optimized_execution save
        set_fusion_strategy strict_fusion trace_module _* ONNXTracedModule export_opnames *_flatbuffer
        generate_bytecode last_executed_optimized_graph mobile quantized run_frozen_optimizations set_module
        *_ops
    """,
    "torch.distributions": """
        *Transform Binomial Chi2 ContinuousBernoulli ExponentialFamily FisherSnedecor GeneralizedPareto
        Geometric HalfCauchy HalfNormal InverseGamma Kumaraswamy LKJCholesky LogisticNormal
        LowRankMultivariateNormal Multinomial NegativeBinomial Pareto RelaxedBernoulli
        RelaxedOneHotCategorical StudentT VonMises Weibull Wishart biject_to identity_transform register_kl
        transform_to binomial chi2 constraint_registry constraints continuous_bernoulli exp_family
        fishersnedecor generalized_pareto geometric half_cauchy half_normal inverse_gamma kumaraswamy
        lkj_cholesky logistic_normal lowrank_multivariate_normal multinomial negative_binomial pareto
        relaxed_bernoulli relaxed_categorical studentT utils von_mises weibull wishart _*
    """,
    "torch.distributed": """
        *Error *Options *Store Backend BackendConfig BuiltinCommHookType DebugLevel DeviceMesh GradBucket
        GroupMember GroupName Logger P2POp ProcessGroup* RankType ReduceOp Reducer Work algorithms all_gather*
        all_reduce* all_to_all* argparse_util autograd barrier batch_isend_irecv breakpoint broadcast*
        c10d_logger checkpoint collective_utils config constants debug default_pg_timeout
        destroy_process_group device_mesh distributed_c10d elastic flight_recorder fsdp gather* get_backend*
        get_debug_level get_default_backend_for_device get_global_rank get_group_rank get_node_local_rank
        get_pg_count get_process_group_ranks get_rank get_world_size group init_device_mesh init_process_group
        irecv *_available is_torchelastic_launched isend launch launcher log logging logging_handlers
        monitored_barrier new_group new_subgroups* nn optim pipelining record_comm recv* reduce*
        register_rendezvous_handler remote_device rendezvous rpc run scatter* send* set_debug_level*
        shrink_group split_group supports_complex tensor timedelta traceback typing utils _*
    """,
    "torch.cuda": f"""{_OF_ACCELERATORS}
        *Error *Storage CUDAGraph CUDAPluggableAllocator DEVICE_REQUIREMENT Device ExternalStream GreenContext
        PYTORCH_RELEASES_CODE_CC caching_allocator_* check_error classproperty comm cudaStatus cudart
        current_blas_handle current_solver_handle default_stream gds get_allocator_backend *_sync_debug_mode
        green_contexts has_half has_magma host_memory_stats* ipc_collect jiterator list_gpu_processes nccl
        nvtx profiler sparse tunable
    """,
    "torch.xpu": f"""{_OF_ACCELERATORS}
        XPUGraph XPUPluggableAllocator annotations byref c_* device device_count empty_cache is_bf16_supported
        is_initialized manual_seed* pointer set_device stream synchronize
    """,
    "torch.cpu": """
        AbstractContextManager Event MappingProxyType Stream StreamContext current_device current_stream
        device_count get_capabilities is_available is_initialized lru_cache set_device stream _*
    """,
    "torch.mps": """
        Event compile_shader *_memory device_count empty_cache event *_rng_state load_metallib manual_seed
        profiler seed set_per_process_memory_fraction synchronize _*
    """,
    "torch.accelerator": """
        Graph cache current_device_* current_stream device_index empty_host_cache get_device_capability
        get_memory_info graphs max_memory_* memory* reset_* set_device_* set_stream _*
    """,
    "torch.func": "debug_unwrap functionalize linearize rearrange replace_all_batch_norm_modules_ _*",
    "torch.fx": """
        CodeGen Graph GraphModule Interpreter Node PH ProxyableClassMeta Tracer Transformer annotate config
        graph graph_module immutable_collections interpreter map_arg node operator_schemas passes proxy
        replace_pattern subgraph_rewriter symbolic_trace tensor_type traceback _*
    """,
    "torch.onnx": """
        ExportableModule InputObserver JitScalarType ONNXProgram OnnxExporterError OperatorExportTypes
        TensorProtoDataType TrainingMode annotations errors export operators ops producer_* *_op_symbolic
        select_model_mode_for_export symbolic_* testing utils verification _*
    """,
    "torch.profiler": """
        DeviceType ExecutionTraceObserver KinetoStepTracker Optimizer ProfilerAction ProfilerActivity
        RecordScope TypeVarTuple Unpack is_fbcode itt kineto_available profiler python_tracer
        register_optimizer_step_post_hook schedule supported_activities tensorboard_trace_handler _*
    """,
    "torch.library": """
        EffectType NAMELESS_SCHEMA OpOverload device_types_t fallthrough_kernel get_kernel infer_schema
        _*
    """,
}
# The members that PyTorch's classes have beyond those of ours, by the name of our class.
MEMBERS = {
    "CustomOpDef": "register_effect set_kernel_enabled",
    "CyclicLR": "scale_fn",
    "DataParallel": "gather parallel_apply replicate scatter",
    "DistributedDataParallel": "join join_hook register_comm_hook to_kwargs will_sync_module_buffers",
    "Function": "forward jvp maybe_clear_saved_tensors name register_hook register_prehook vmap",
    "FunctionCtx": "mark_shared_storage",
    "Generator": "clone_state get_offset graphsafe_get_state graphsafe_set_state set_offset",
    "GradScaler": """get_backoff_factor get_growth_factor get_growth_interval set_backoff_factor
        set_growth_factor set_growth_interval""",
    "Library": "fallback register_symm_mem_args",
    "Module": "T_destination ipu mtia xpu",
    "Optimizer": "profile_hook_step share_memory",
    "PackedSequence": "byte char int is_pinned long pin_memory short",
    "ParametrizationList": "right_inverse",
    "Proxy": "keys",
    "RNNBase": "check_input",
    "SequentialLR": "recursive_undo",
    "Switch": "clone",
    "_Elementwise": "forward_shape inverse_shape with_cache",
    "TorchFunctionMode": "ignore_compile_internals is_infra_mode push",
    "TreeSpec": "child children flatten_up_to is_leaf unflatten",
}
# What PyTorch's modules import for their own use, and so can be imported from them.
_INCIDENTAL = """
    Any Callable Iterable Iterator Literal Mapping Optional ParamSpec Sequence TYPE_CHECKING Tensor TypeVar
    Union builtins cast contextlib contextmanager ctypes dataclasses deprecated functools glob importlib
    inspect io math os overload platform re sys textwrap threading torch warnings weakref
"""
_GONE = ("torch._six", "torch._overrides", "torch._thnn")
_ADDED_BY_PLUGINS = [f"torch.{device}" for device in ("gcu", "hpu", "mlu", "musa", "npu", "sdaa", "xla")]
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
        prefixes = tuple([listed[:-1] for listed in names if listed.endswith("*")])
        _parsed[module] = set(names), prefixes, tuple([listed[1:] for listed in names if listed[0] == "*"])
    names, prefixes, suffixes = _parsed[module]
    matches = name.startswith(prefixes) or name.endswith(suffixes)
    return name in names or (matches and not name.startswith("__") and f"{module}.{name}" not in _GONE)


def has(module, name):
    """Of a name that is not modelled. None in a module without a list."""
    is_private = name.startswith("_") and f"{module}.{name}" not in _GONE
    is_open = module not in _NAMES or is_private or f"{module}.{name}" in _ADDED_BY_PLUGINS
    return None if is_open or name in _INCIDENTAL.split() else is_listed(module, name)


def member(module, name):
    """What a module gives for a name that it lacks. In one without a list, any name may be real."""
    if name.startswith("__") or (module in _NAMES and not is_listed(module, name)):
        raise AttributeError(f"module '{module}' has no attribute '{name}'")
    return opaque(f"{module}.{name}")
