find_package(Eigen3 REQUIRED NO_MODULE)
twofold_module(plan USES core LINKS Eigen3::Eigen)
twofold_vectorize(plan)
