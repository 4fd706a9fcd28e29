"""The parts with which model code compares the releases of packages."""
