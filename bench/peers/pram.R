# Applies sdcMicro's PRAM, at its defaults, to every column. usage: pram.R INPUT OUTPUT
arguments <- commandArgs(trailingOnly = TRUE)
table <- data.table::fread(arguments[1], stringsAsFactors = TRUE, check.names = TRUE,
                           data.table = FALSE)
result <- sdcMicro::pram(table, variables = names(table))
data.table::fwrite(unclass(result)[paste0(names(table), "_pram")], arguments[2])
