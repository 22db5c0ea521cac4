\name{plan}
\alias{plan}
\alias{forecast}
\alias{randomize}
\alias{serve}
\alias{tally}
\alias{estimate}
\alias{fit}
\alias{restore}
\title{The steps of a collection}
\description{
These run the steps of a local \code{\link{release}} apart, so that nobody need hold everybody's true
values. \code{plan} decides what people are asked, and \code{forecast} tells which errors to expect.
\code{randomize} makes one report for each row, and \code{serve} collects reports from a survey page on
this machine until it is interrupted. \code{tally} counts reports, and \code{estimate} gives shares from
the counts. \code{fit} learns a model, from which \code{restore} draws one row for each report.

Each call of \code{randomize} spends epsilon again. The other steps spend nothing.
}
\usage{
plan(schema, ..., epsilon = NULL, output = NULL, quiet = FALSE)
forecast(plan, rows)
randomize(data, plan, ..., output = NULL, quiet = FALSE)
serve(plan, output, ..., quiet = FALSE)
tally(reports, plan, ..., quiet = FALSE)
estimate(tally, by)
fit(reports, plan, ..., quiet = FALSE)
restore(reports, model, ..., quiet = FALSE)
}
\arguments{
\item{schema, epsilon, data, quiet}{As for \code{\link{release}}.}
\item{...}{The other flags of the program's command of the same name, such as \code{max_epsilon} for
  \code{--max-epsilon}.}
\item{output}{A file to write the result to.}
\item{plan, tally, model}{What \code{plan}, \code{tally} and \code{fit} gave, or the path of its file.}
\item{rows}{How many people will answer.}
\item{reports}{What \code{randomize} gave, paths of files or folders, or a list of these. \code{tally}
  also adds up tallies.}
\item{by}{One column, or two for their joint shares.}
}
\value{
A plan, a tally and a model are lists, and \code{as.character} gives their JSON. Reports are lines of
JSON, or the \code{output} if they went there. \code{forecast} and \code{estimate} give lists that print
as text. \code{restore} gives what \code{\link{release}} does. Its kept columns have the types that
\code{randomize} was given, and are text if the reports come from a file.
}
\examples{
tension <- list(name = "tension", values = c("L", "M", "H"))
asked <- plan(list(columns = list(tension)), epsilon = 4)
reports <- randomize(warpbreaks["tension"], asked)
estimate(tally(reports, asked), "tension")
restore(reports, fit(reports, asked))
}
