find_package(Eigen3 REQUIRED NO_MODULE)
twofold_module(VECTORIZED USES privacy/random schema LINKS Eigen3::Eigen)
# Boost and Eigen take little of a run's time here, and compile far sooner with less optimization.
set_source_files_properties(distributions.cc invert.cc PROPERTIES COMPILE_OPTIONS -O1
                            SKIP_PRECOMPILE_HEADERS ON)
