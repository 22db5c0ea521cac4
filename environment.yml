# What the program and the C++ library need to be built. scripts/layers/ lists the rest.
name: twofold
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The compiler is pinned: a system g++ cannot link conda-forge's Parquet.
  - gcc=14
  - gxx=14
  # What is built against this glibc runs wherever a manylinux_2_28 wheel does.
  - sysroot_linux-64=2.28
  - cmake>=3.25
  - ninja
  - ccache
  - pkg-config
  # Libraries
  - cli11
  - eigen
  - expat
  - fmt
  - libabseil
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
  - openssl
  - readstat
  - tomlplusplus
  - tzdata
  - uchardet
  - zlib
  - zstd
