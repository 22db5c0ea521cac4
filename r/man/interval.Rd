\name{interval}
\alias{interval}
\alias{replicates}
\title{Intervals for any statistic of a release}
\description{
R's own standard errors take a release for true data, and are far too small. \code{replicates} runs the
release's mechanism again on the release, which spends no budget. From how far those stray,
\code{interval} gives a range for the value that a statistic has in the original.
}
\usage{
replicates(table, receipt = NULL, count = 20, ..., quiet = FALSE)

interval(statistic, table, copies, level = 0.95)
}
\arguments{
\item{table}{The whole released table: a data frame or a named list of them. \code{replicates} also takes
  a path. Any table but the release is refused, since replicates of the original would each be a release.}
\item{receipt}{Its receipt, or that file. By default the one beside a \code{table} that is a path.}
\item{count}{How many replicates to make. Each takes about as long as the release did.}
\item{...}{\code{output} is a folder to write them to instead. Also \code{force} and \code{threads}.}
\item{quiet}{Show no notes.}
\item{statistic}{A function of a table that gives a number, or a vector of numbers, best with names. A
  replicate in which one of them is absent or \code{NA} is left out for that one.}
\item{copies}{From \code{replicates}. A plain list of tables serves too, but tells nothing of what was
  measured.}
\item{level}{The confidence.}
}
\details{
The replicates of a frame have its types and the order of its levels, so a model has the same baseline in
all of them. Set those before you make the replicates, or inside \code{statistic}. Recode only inside
\code{statistic}. Read a CSV file with \code{check.names = FALSE}, with only its own spelling of missing
as \code{na.strings}, and with \code{colClasses} that keep codes such as \code{01} as text.

With \eqn{q} the statistic of the release and \eqn{d} those of the \eqn{m} replicates less \eqn{q},
the interval is \eqn{q \pm t \sqrt{\overline{d^2} + 3 \bar{d}^2}}{q +/- t * sqrt(mean(d^2) + 3 * mean(d)^2)}, where
\eqn{t} is Student's quantile for \eqn{m} degrees of freedom. It covers noise and shrinkage, and not the
error of sampling from a population. It can miss for small groups, for interactions, and for the mean of a
number with wide bins.

It can also miss if the statistic rests on a pair of columns whose relation the release could not have
shown. \code{interval} warns of that, which it finds by shuffling each column of such a pair.
}
\value{
\code{replicates} gives a list of tables.

\code{interval} gives a list of the vectors \code{estimate}, \code{low} and \code{high}, which
\code{as.data.frame} joins. Its \code{not_measured} and \code{rough} list the pairs of columns that
it warned of.
}
\examples{
counts <- as.data.frame(Titanic)
people <- counts[sample(rep(seq_len(nrow(counts)), counts$Freq)), c("Sex", "Survived")]
columns <- lapply(names(people), function(n) list(name = n, values = levels(people[[n]])))
result <- release(people, epsilon = 1, trust = "curator", schema = list(columns = columns))

copies <- replicates(result$table, result$receipt, count = 5)
interval(function(t) coef(glm(Survived ~ Sex, binomial, t)), result$table, copies)
}
