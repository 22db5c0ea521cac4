find_package(Eigen3 REQUIRED NO_MODULE)
twofold_module(VECTORIZED USES privacy/random schema LINKS Eigen3::Eigen)
