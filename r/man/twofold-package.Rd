\name{twofold-package}
\alias{twofold-package}
\alias{twofold}
\title{Publish tables of people under differential privacy}
\description{
A steward drafts a \code{\link{schema}}, reviews it, calls \code{\link{release}}, and checks the result
with \code{\link{evaluate}}. A recipient makes \code{\link{replicates}} of the published table, and gets
an \code{\link{interval}} for any statistic. \code{vignette("twofold")} introduces both to people who
know sdcMicro. Where people randomize their own answers, the \link[=plan]{steps of a collection} run
apart.
}
\section{Data frames}{
Only names, cells and declared labels are read. They reach the library in memory, and never through a
file. \code{NA}, \code{NaN} and \code{""} are missing, \code{TRUE} is the schema's \code{"true"}, and a
\code{POSIXct} is read in its own zone, or else in the session's. A \code{difftime} in days is a number of
days if the schema has numbers for it. In another unit it is a duration, since \code{difftime()} picks
the unit by the smallest cell. Text may be in any encoding that R knows it to have. Lists and matrices
are refused as columns. A tibble or a data.table comes back as one, without its groups or key. Row names and other
attributes do not come back.

The type and the levels of a protected column come from the schema, because those of the input could
reveal a value:
\tabular{ll}{
\strong{In the schema} \tab \strong{Released as} \cr
\code{values} \tab A factor with exactly those levels, ordered if the input was \cr
\code{values} that are all numbers \tab Numbers, or a factor if the input was one \cr
\code{values} that are all logical \tab Logical, or an ordered factor if the input was one \cr
\code{integer}, \code{decimal}, \code{date} \tab Integer, double, \code{Date} \cr
\code{month}, \code{time} \tab Character
}

\code{read.csv} guesses each column's type from all its cells, so one person's cell can decide whether
\code{01} becomes \code{1} for everybody. A number or a logical therefore matches the one value of the
schema that reads as it. If two do, such as \code{"1"} and \code{"01"}, the column is refused: pass the
file's path, or read it with \code{colClasses}. An unordered factor
with a level that is text is refused where the schema lists only numbers.

A factor's levels are matched as text. \code{factor} names the double 100000 \code{"1e+05"}, so use
\code{as.integer} on such codes first.

A kept column keeps its type. A kept factor loses the levels that no row has. The others come in the
order of the schema's \code{values}, or else sorted, because \code{fct_reorder} can order them by a
protected column. An ordered factor of text stays ordered only if the schema lists its values.
}
\section{Labels}{
A column that haven has labelled is read as it would be from its SPSS or Stata file, so one schema
serves both. A code is its label, unless the schema gives bins or lists the codes. A tagged \code{NA} or
a code that SPSS declares missing is a value of its own if the schema lists it, and otherwise missing.
A tag that is no letter counts only if it has a label, and the schema names it by that label.

A protected column comes back as labelled doubles or text. Its codes, labels and missing codes come from
the schema alone, because those of the input may have been made from the data. Without the key
\code{codes}, the values are numbered 1, 2, 3 and so on; \code{\link{schema}} copies the input's codes
into its draft. Variable labels stay, and so do the codes and labels of a kept column.
}
\section{Conditions}{
\tabular{ll}{
\code{twofold_usage_error} \tab The options are wrong \cr
\code{twofold_input_error} \tab A table, schema or receipt is wrong \cr
\code{twofold_system_failure} \tab The machine failed, as when a disk is full \cr
\code{twofold_privacy_warning} \tab Something weakens the release, its guarantee or an interval \cr
\code{twofold_note} \tab A message: something was detected or decided on your behalf
}
The three errors are also of class \code{twofold_error}. Their \code{place} lists the \code{file},
\code{line} and \code{column} where they apply, and \code{options} the arguments that they name. No condition shows a cell, but a steward's
warnings and notes are computed from the original, so do not publish them.

Ctrl-C stops the work with nothing written. So does leaving at a warning, as \code{tryCatch} does.
}
