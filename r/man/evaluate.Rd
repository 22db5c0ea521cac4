\name{evaluate}
\alias{evaluate}
\title{Compare a release with its original}
\description{
Measures the errors of a release, and its disclosure risk. The figures are computed from the original, so
they are private.
}
\usage{
evaluate(original, released, ..., schema = NULL, quasi = NULL,
         sensitive = NULL, quiet = FALSE)
}
\arguments{
\item{original, released}{Each a data frame, a named list of linked frames, or a path.}
\item{...}{\code{receipt} is the release's receipt or its file, and \code{html} a file for a private
  report. The others are as given to \code{\link{release}}: \code{keep}, \code{drop}, \code{protect},
  \code{rest}, \code{person}, \code{max_rows}, \code{per_person}, \code{unit}, \code{force},
  \code{threads}, and those for reading the original's file.}
\item{schema, quiet}{As for \code{\link{release}}.}
\item{quasi}{The columns that an attacker may know. With them, disclosure risk is measured.}
\item{sensitive}{The column that the attacker wants to learn.}
}
\value{
A list of the figures of \code{twofold evaluate --json}, which prints as a report. \code{tvd1}, \code{tvd2}
and \code{tvd3} are the errors in tables of one, two and three columns.
}
\examples{
counts <- as.data.frame(Titanic)
people <- counts[sample(rep(seq_len(nrow(counts)), counts$Freq)), 1:4]
columns <- lapply(names(people), function(n) list(name = n, values = levels(people[[n]])))
result <- release(people, epsilon = 4, schema = list(columns = columns))
evaluate(people, result$table, quasi = c("Class", "Sex"), sensitive = "Survived")
}
