"""Only the spelling of POSIX paths. Files, processes and the environment are opaque."""

sep, curdir, pardir = "/", ".", ".."
