- id: shapecli
  name: shapecli
  description: Check the shapes, guards and unbacked symbols of PyTorch programs.
  entry: shapecli check --hook
  language: python
  # Op files, Python sources and settings count too: the programs that use them are checked again.
  files: (?i)(\.ya?ml|\.py|(^|/)pyproject\.toml)$
  # pre-commit names no deleted file, link or submodule, so the hook asks git for those.
  always_run: true
  # One call sees all the files, so that no program is checked twice. It uses several cores itself.
  require_serial: true
