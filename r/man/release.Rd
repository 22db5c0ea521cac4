\name{release}
\alias{release}
\title{Publish a table under differential privacy}
\description{
Releases a table of people. Each call spends the budget again, whatever \code{set.seed} was given. Only a
\code{key} repeats a release at no more cost.
}
\usage{
release(data, ..., epsilon = NULL, trust = NULL, schema = NULL, keep = NULL,
        drop = NULL, output = NULL, quiet = FALSE)
}
\arguments{
\item{data}{A data frame, a named list of linked frames, or the path of a file or folder.}
\item{...}{Any other flag of the program's \code{twofold release}, with \code{_} for \code{-}. See below.}
\item{epsilon}{The budget of a whole person, from 0.01 to 1000.}
\item{trust}{With \code{"nobody"}, the default, each person is randomized alone. A \code{"curator"} adds
  noise to counts instead, which is far more accurate.}
\item{schema}{A TOML file, the result of \code{\link{schema}}, or a list with the keys of such a file, in
  which \code{I()} marks a list of one value. It must be declared: a draft, whose values were read from the
  data, is refused until its \code{domains} is \code{"declared"}. A curator needs none, and finds privately
  what a schema leaves open.}
\item{keep, drop}{Columns to publish as they are, and to leave out. All others are protected.}
\item{output}{Write the table to this file instead of returning it, with its receipt beside it.}
\item{quiet}{Show no notes.}
}
\section{More options}{
\describe{
\item{\code{column_epsilon}}{Instead of \code{epsilon}, the budget of each protected column.}
\item{\code{delta}}{The delta that goes with a curator; 1e-9 by default.}
\item{\code{method}}{\code{"joint"}, the default, \code{"secondary"}, \code{"invariant"} or \code{"uniform"}.}
\item{\code{split}}{The share of the budget that gives the model. The rest buys each row's report.}
\item{\code{question_columns}}{The most columns in one question, or \code{"auto"}.}
\item{\code{protect}, \code{rest}}{Protect these columns, and \code{"keep"} or \code{"drop"} the rest.}
\item{\code{person}, \code{max_rows}, \code{per_person}}{For several rows for a person: the column that
  identifies people, the most rows released for one, and the columns that are the same in all of them.}
\item{\code{unit}}{Of linked frames, the one that holds the people.}
\item{\code{shuffle}}{\code{FALSE} keeps the order of the rows, which is then published.}
\item{\code{rows_are_people}}{\code{TRUE} says that no person has two rows, although an id repeats.}
\item{\code{key}, \code{id}}{A file from \code{twofold keygen}, which is as secret as the data, and the
  column that identifies people across waves.}
\item{\code{ledger}, \code{cap}}{The file that adds up what was spent, and the epsilon that it may not pass.}
\item{\code{receipt}, \code{tally}, \code{html}}{Files for the receipt, the noisy counts and a public page.}
\item{\code{sentences}}{A file with your own wording or translation of that page.}
\item{\code{schema_out}}{A file for the schema that a curator found, which is public.}
\item{\code{force}}{Replace existing files.}
\item{\code{threads}}{All cores by default.}
\item{\code{delimiter}, \code{encoding}, \code{header}, \code{skip_rows}, \code{sheet}, \code{decimal},
  \code{date_order}}{How to read a file, where that is not detected. For a frame,
  \code{header = TRUE} says that its names are no person's cells.}
\item{\code{output_delimiter}, \code{excel}, \code{raw_text}}{How to write CSV.}
}
}
\value{
A list that prints as its summary:
\item{table}{The released frame or frames, or \code{NULL} with \code{output}. \link{twofold-package} gives
  their types.}
\item{receipt}{What was spent, and how accurate each column and pair is. Publish it with the table:
  \code{writeLines(as.character(result$receipt), file)} writes it, as \code{receipt = file} does.}
\item{summary}{A few lines on the receipt.}
\item{notes}{What was detected or decided on your behalf. They are not to be published.}
}
\examples{
counts <- as.data.frame(Titanic)
people <- counts[sample(rep(seq_len(nrow(counts)), counts$Freq)), c("Sex", "Survived")]
declared <- list(columns = list(
  list(name = "Sex", values = c("Male", "Female")),
  list(name = "Survived", values = c("No", "Yes"))
))
result <- release(people, epsilon = 1, trust = "curator", schema = declared)
result
table(result$table)
}
