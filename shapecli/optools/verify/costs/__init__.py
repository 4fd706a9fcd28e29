"""Holding what entries say of costs against PyTorch: `real.py` measures, and `faults.py` compares."""
