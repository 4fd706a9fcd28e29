"""What a run costs: parameters, FLOPs, saved bytes and the peak of memory, as formulas of its sizes.

`meter.py` logs events while a program runs. The other files turn that log into formulas afterwards.
"""
