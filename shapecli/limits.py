"""How large an input may grow before the answer is `limit`."""

FILE_BYTES = 16 * 1024 * 1024
YAML_DEPTH = 64
YAML_NODES = 1_000_000
EXPRESSION_DEPTH = 500
CALL_DEPTH = 100
RANK = 64
SEQUENCE_LENGTH = 1_000_000
INTEGER_BITS = 4096
SIZE_TERMS = 10_000
ARGUMENT_STEPS = 20_000_000
UNBACKED_SYMBOLS = 100_000
PATHS = 64  # runs of one program from its start
PATH_STEPS = 15_000_000  # of the interpreter, for all paths but the first
# What else counts towards those: a run from the start, an arm run in place, an op, and a step of the solver.
STEPS_PER_RUN, STEPS_PER_PATH, STEPS_PER_CALL, STEPS_PER_PROOF_STEP = 20_000, 5000, 200, 250
