"""`--cost`: metering each path of a program, and the figures for its report."""
