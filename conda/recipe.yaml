# Build from the repository's root with: rattler-build build --recipe conda -c conda-forge
package:
  name: twofold
  version: 1.0.0

source:
  path: ..

build:
  number: 0
  skip: not linux
  script: python -m pip install . --no-deps --no-build-isolation -vv

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - python
    - pip
    - nanobind >=2.4
    - scikit-build-core >=0.11
    - cli11
    - eigen
    - expat
    - fmt
    - libarrow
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
    - uchardet
    - zlib
    - zstd
  run:
    - python
    - pyarrow >=16
    - readstat
    - uchardet

tests:
  - python:
      imports: [twofold]
  - files:
      source: [examples/people.csv, examples/people.toml]
    script:
      - twofold release examples/people.csv -o people.parquet --schema examples/people.toml --epsilon 4

about:
  summary: Publish tables of people under differential privacy
  license: Apache-2.0
  license_file: LICENSE
