# The synthesizers that bench/accuracy compares with. They have an environment of their own.
name: twofold-synthesizers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - dpmm==0.1.9
