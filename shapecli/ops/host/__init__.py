"""What `torch`, tensors and sizes mean to interpreted code, and what rules have in scope."""
