"""The sizes of a program's inputs that can vary, for `torch.export`."""
