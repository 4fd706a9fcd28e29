- id: shapecli
  name: shapecli
  description: Check the shapes, guards and unbacked symbols of PyTorch programs.
  entry: shapecli check
  language: python
  # Op files, Python sources and settings count too: the programs that use them are checked again.
  files: (\.ya?ml|\.py|(^|/)pyproject\.toml)$
  # One call sees all the files, so that no program is checked twice. It uses several cores itself.
  require_serial: true
