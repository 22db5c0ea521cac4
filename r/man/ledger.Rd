\name{ledger}
\alias{ledger}
\alias{keygen}
\alias{sentences}
\alias{audit}
\alias{experiment}
\title{A steward's other commands}
\description{
\code{ledger} shows what the releases in a ledger have spent. \code{keygen} writes a key for repeatable
runs, which is as secret as the raw data. \code{sentences} writes the text of the survey and of the
public page, so that you can change it. \code{audit} tests the guarantee of a plan. \code{experiment}
compares the methods on a table, and its results are private.
}
\usage{
ledger(ledger)
keygen(output, force = FALSE)
sentences(output, language = NULL, force = FALSE)
audit(plan = NULL, ..., quiet = FALSE)
experiment(data, output, ..., quiet = FALSE)
}
\arguments{
\item{ledger}{The file that \code{\link{release}} was given as its \code{ledger}.}
\item{output}{The file to write, or for \code{experiment} the folder.}
\item{force}{Replace an existing file.}
\item{language}{A tag such as \code{"de"}. The default is English.}
\item{plan}{What \code{\link{plan}} gave, or its file. Without one, give \code{schema} and \code{epsilon}.}
\item{...}{The other flags of the program's command of the same name.}
\item{data, quiet}{As for \code{\link{release}}.}
}
\value{
\code{ledger} and \code{audit} give the figures of the program's \code{--json}, as a list that prints as
text. The others give \code{output}, invisibly.
}
\examples{
key <- keygen(tempfile())
unlink(key)
}
