twofold_module(VECTORIZED USES input steps/tally)
# A device needs this file, and must not be made to link the readers with it.
set_source_files_properties(randomize.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
