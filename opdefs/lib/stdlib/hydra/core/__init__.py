"""The parts of Hydra's core that programs use."""
