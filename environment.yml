# Everything needed to build, test and run mrmpi without root: see docs/install.md.
# conda-forge has no libstemmer, so this build refuses --stem.
name: mrmpi
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - make
  - ninja
  - openmpi >=5
  - libboost-devel
  - libboost-mpi
  - bzip2
  - cli11
  - fmt
  - hdf5 * nompi*
  - icu
  - isa-l
  - libarchive
  - libhwy
  - liblzma-devel
  - libparquet
  - nlohmann_json
  - simdjson
  - xxhash
  - zstd
  # For the tests.
  - catch2 >=3
  - groff
  - h5py
  - pandas
  - pyarrow
  - scipy
  - trec_eval
  - xz
  - zip
