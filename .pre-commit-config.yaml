# The hook runs the shapecli of this checkout, so install it first.
repos:
  - repo: local
    hooks:
      - id: shapecli
        name: shapecli
        entry: shapecli check samples
        language: system
        files: ^(samples|opdefs|shapecli)/
        pass_filenames: false
