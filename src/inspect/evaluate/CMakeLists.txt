twofold_module(COLD USES inspect/prepare output/pages privacy/random steps/receipt)
# Nearly all the time goes into loops that -O2 leaves scalar.
set_source_files_properties(coded_table.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
