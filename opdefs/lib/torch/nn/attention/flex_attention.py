"""FlexAttention and its block masks."""

import inspect
from collections import namedtuple

import _shapecli
from _interpreter import opaque, require

import torch
from torch._switch import unmodelled
from torch.nn.attention._flex import at_any_position, attend, require_mask

AuxRequest = namedtuple("AuxRequest", "lse max_scores", defaults=(False, False))
AuxOutput = namedtuple("AuxOutput", "lse max_scores", defaults=(None, None))
FlexKernelOptions = dict
_DEFAULT_SPARSE_BLOCK_SIZE = 128
_TABLES = [
    f"{full}{side}_{what}"
    for side in ("kv", "q")
    for full in ("", "full_")
    for what in ("num_blocks", "indices")
]


def flex_attention(
    query, key, value, score_mod=None, block_mask=None, scale=None, enable_gqa=False, return_lse=False,
    kernel_options=None, *, return_aux=None,
):  # fmt: skip
    if return_lse and return_aux is not None:
        raise ValueError("return_lse and return_aux cannot be combined")
    wants_gradients = query.requires_grad or key.requires_grad or value.requires_grad
    if query.is_cpu and (wants_gradients or (return_aux is not None and return_aux.max_scores)):
        what = "take tensors that need a gradient" if wants_gradients else "return max_scores"
        require(
            False,
            f"on the CPU, where {query} is, flex_attention cannot {what}",
            "device-mismatch",
            raises="NotImplementedError",
        )
    out, sums = attend(query, key, value, score_mod, None if block_mask is None else block_mask.mask_mod)
    if not enable_gqa:
        require(
            query.shape[1] == key.shape[1],
            f"{query} and {key} differ in heads, which needs enable_gqa=True",
            raises="ValueError",
        )
    batch = key.shape[0]
    if block_mask is not None:
        block_mask._require_fit(query, key)
        batch = query.shape[0] if _shapecli.known(batch == query.shape[0]) else block_mask.shape[0]
    require(
        query.shape[0] == batch,
        f"the batch of {query} must be that of the key, or of the block mask",
        raises="ValueError",
    )
    if return_aux is not None:
        return out, AuxOutput(*[sums.clone() if wanted else None for wanted in return_aux])
    return (out, sums) if return_lse else out


def _identity(score, batch, head, token_q, token_kv):
    return score


def noop_mask(batch, head, token_q, token_kv):
    return batch.new_ones((), dtype=torch.bool)


def _sliced(batch, head, token_q, token_kv):
    raise RuntimeError("a slice of a BlockMask has no mask_mod; assign one that adds the offset")


def _combiner(combine):
    def combined(*mask_mods):
        def mask_mod(b, h, q_idx, kv_idx):
            kept = b.new_empty((), dtype=torch.bool)
            for function in mask_mods:
                kept = combine(kept, function(b, h, q_idx, kv_idx))
            return kept

        return mask_mod

    return combined


and_masks, or_masks = _combiner(torch.bitwise_and), _combiner(torch.bitwise_or)


def _sizes(batch, heads, *lengths):
    return [1 if batch is None else batch, 1 if heads is None else heads, *lengths]


def create_mask(mod_fn, B, H, Q_LEN, KV_LEN, device=None):
    sizes, device = _sizes(B, H, Q_LEN, KV_LEN), device or "cpu"
    needed = [p for p in inspect.signature(mod_fn).parameters.values() if p.default is p.empty]
    score = [torch.empty((), device=device)] if len(needed) == 5 else []
    result = at_any_position(mod_fn, sizes, device, *score)
    return torch.empty(sizes, dtype=torch.bool if score else result.dtype, device=device)


def create_block_mask(
    mask_mod, B, H, Q_LEN, KV_LEN, device=None, BLOCK_SIZE=128, _compile=False, separate_full_blocks=True,
    compute_dq_write_order=False, dq_kv_order=True,
):  # fmt: skip
    sizes, device = _sizes(B, H, Q_LEN, KV_LEN), device or "cpu"
    require_mask(at_any_position(mask_mod, sizes, device))
    indices = torch.empty(*sizes[:2], *_blocks(sizes[2:], BLOCK_SIZE), dtype=torch.int32, device=device)
    tables = [indices.new_empty(indices.shape[:-1]), indices]
    full = [table.clone() if separate_full_blocks else None for table in tables]
    return BlockMask.from_kv_blocks(*tables, *full, BLOCK_SIZE, mask_mod, (Q_LEN, KV_LEN))


def _pair(block_size):
    return (block_size, block_size) if isinstance(block_size, int) else tuple(block_size)


def _blocks(lengths, block_size):
    return [_shapecli.ceil_div(length, size) for length, size in zip(lengths, _pair(block_size))]


class BlockMask:
    """For each block of queries, which blocks of keys it sees; and the reverse."""

    def __init__(
        self, seq_lengths, kv_num_blocks, kv_indices, full_kv_num_blocks, full_kv_indices, q_num_blocks,
        q_indices, full_q_num_blocks, full_q_indices, BLOCK_SIZE=(128, 128), mask_mod=noop_mask, **orders,
    ):  # fmt: skip
        require(kv_indices.ndim >= 2, f"kv_indices must be at least 2-d, not {kv_indices}")
        self.seq_lengths, self.BLOCK_SIZE, self.mask_mod = tuple(seq_lengths), BLOCK_SIZE, mask_mod
        self.kv_num_blocks, self.kv_indices = kv_num_blocks, kv_indices
        self.full_kv_num_blocks, self.full_kv_indices = full_kv_num_blocks, full_kv_indices
        self.q_num_blocks, self.q_indices = q_num_blocks, q_indices
        self.full_q_num_blocks, self.full_q_indices = full_q_num_blocks, full_q_indices

    @classmethod
    def from_kv_blocks(
        cls, kv_num_blocks, kv_indices, full_kv_num_blocks=None, full_kv_indices=None, BLOCK_SIZE=128,
        mask_mod=None, seq_lengths=None, compute_q_blocks=True, **orders,
    ):  # fmt: skip
        by_query, by_key = [kv_num_blocks, kv_indices, full_kv_num_blocks, full_kv_indices], []
        for counts, indices in (by_query[:2], by_query[2:]):
            require((counts is None) == (indices is None), "counts need indices", "invalid-argument")
            if indices is None or not compute_q_blocks:
                by_key += [None, None]
                continue
            require(counts.shape == indices.shape[:-1], f"{counts} must count the rows of {indices}")
            turned = indices.new_empty(indices.mT.shape, dtype=torch.int32)
            by_key += [turned.new_empty(turned.shape[:-1]), turned]
        sizes = _pair(BLOCK_SIZE)
        lengths = seq_lengths or [count * size for count, size in zip(kv_indices.shape[-2:], sizes)]
        return cls(lengths, *by_query, *by_key, sizes, mask_mod or noop_mask)

    @property
    def shape(self):
        return *self.kv_indices.shape[:-2], *self.seq_lengths

    def numel(self):
        return torch.Size(self.shape).numel()

    def sparsity(self):
        return opaque("torch.nn.attention.flex_attention.BlockMask.sparsity")

    def to_dense(self):
        return self.kv_indices.new_empty(self.kv_indices.shape, dtype=torch.int32)

    def _tables(self, change, count=8):
        tables = [getattr(self, name) for name in _TABLES[:count]]
        return [None if table is None else change(table) for table in tables]

    def to(self, device):
        tables = self._tables(lambda table: table.to(device))
        return BlockMask(self.seq_lengths, *tables, self.BLOCK_SIZE, self.mask_mod)

    def __getitem__(self, index):
        items = index if isinstance(index, tuple) else (index,)
        key = tuple([slice(i, i + 1 or None) if isinstance(i, (int, torch.SymInt)) else i for i in items])
        tables = self._tables(lambda table: table[key], 4)
        return self.from_kv_blocks(*tables, self.BLOCK_SIZE, _sliced, self.seq_lengths)

    def _adjust(self, new_q_len, new_kv_len):
        rows, columns = _blocks((new_q_len, new_kv_len), self.BLOCK_SIZE)
        tables = self._tables(lambda t: t[:, :, :rows, :columns] if t.ndim == 4 else t[:, :, :rows], 4)
        return self.from_kv_blocks(*tables, self.BLOCK_SIZE, self.mask_mod, (new_q_len, new_kv_len))

    def _require_fit(self, query, key):
        lengths, device = (query.shape[2], key.shape[2]), self.kv_num_blocks.device
        message = f"the block mask is for the lengths {list(self.seq_lengths)}, not {list(lengths)}"
        require(self.seq_lengths == lengths, message, raises="ValueError")
        require(
            device == query.device, f"the block mask is on {device}, not {query.device}", "device-mismatch"
        )

    def __getattr__(self, name):
        return torch._unmodelled.member("torch.nn.attention.flex_attention.BlockMask", name)


__getattr__ = unmodelled(__name__)
