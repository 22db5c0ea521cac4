twofold_module(VECTORIZED USES formats steps/plan)
# A device needs this file, and nothing else of this folder.
set_source_files_properties(reports.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
