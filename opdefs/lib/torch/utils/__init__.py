"""Of `torch.utils`, only checkpointing takes part in a forward pass."""
