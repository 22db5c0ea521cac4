\name{schema}
\alias{schema}
\title{Draft a schema}
\description{
A schema declares each column's role and its possible values, and counts as public. A draft is read from
the data and shows which values exist, so review it before you use it.
}
\usage{
schema(data, ..., keep = NULL, drop = NULL, output = NULL, quiet = FALSE)
}
\arguments{
\item{data, keep, drop, quiet}{As for \code{\link{release}}.}
\item{...}{\code{missing} gives the cells that mean missing, such as \code{"N"} or \code{c(-9, -8)}.
  The draft lists nothing that fewer than \code{min_count} people have, which is 10 by default. The
  others are those of \code{\link{release}}: \code{protect}, \code{rest}, \code{person}, \code{max_rows},
  \code{unit}, \code{force}, \code{threads}, and those for reading a file.}
\item{output}{Also write the draft to this file, to edit it there.}
}
\value{The draft as TOML text, which \code{\link{release}} takes as its \code{schema}.}
\examples{
schema(warpbreaks, keep = "wool")
}
