# The privacy tools that bench/speed compares with. They have an environment of their own.
name: twofold-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - r-base
  - r-sdcmicro
  - python=3.11
  - numba
  - numpy<2
  - pandas
  - scikit-learn
  - statsmodels
  - python-xxhash
  - bitarray
  - pip
  - pip:
      - multi-freq-ldpy
      - pure-ldp
