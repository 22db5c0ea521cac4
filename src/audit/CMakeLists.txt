find_path(BOOST_INCLUDE boost/math/special_functions/beta.hpp REQUIRED)
twofold_module(audit USES pages randomize)
target_include_directories(twofold_audit SYSTEM PRIVATE ${BOOST_INCLUDE})
