find_path(BOOST_INCLUDE boost/math/distributions/students_t.hpp REQUIRED)
twofold_module(experiment USES evaluate release)
target_include_directories(twofold_experiment SYSTEM PRIVATE ${BOOST_INCLUDE})
