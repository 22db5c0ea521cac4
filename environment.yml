# Everything that `./dev` needs to build, check and test twofold.
name: twofold
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The compiler is pinned: a system g++ cannot link conda-forge's Parquet.
  - gcc=14
  - gxx=14
  - cmake>=3.25
  - ninja
  - ccache
  - pkg-config
  # Libraries
  - cli11
  - eigen
  - expat
  - fmt
  - libboost-headers
  - libhwy
  - libiconv
  - liblbfgs
  - libparquet
  - libsodium
  - libsqlite
  - libutf8proc
  - minizip
  - nlohmann_json
  - readstat
  - tomlplusplus
  - uchardet
  - zlib
  - zstd
  # The Python package and Spark
  - python=3.13
  - pip
  - python-build
  - nanobind
  - scikit-build-core
  - pandas
  - polars
  - pyarrow
  - pyspark
  - openjdk=21
  # Checks
  - clang-tools=22
  - clangxx=22
  - compiler-rt=22
  - gtest
  - mypy
  - nginx
  - nodejs=22
  - openpyxl
  - pyreadstat
  - pytest
  - python-duckdb
  - ruff
  - selenium
