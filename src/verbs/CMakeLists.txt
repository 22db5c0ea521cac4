twofold_module(COLD USES inspect/audit inspect/experiment inspect/review inspect/traps output/estimates
                    output/ledger output/public_page output/tables steps/collect steps/serve)
# Every cell of a release passes through this file.
set_source_files_properties(cells_hash.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
