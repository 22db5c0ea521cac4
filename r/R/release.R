# The steward's functions.

release <- function(data, ..., epsilon = NULL, trust = NULL, schema = NULL, keep = NULL,
                    drop = NULL, output = NULL, quiet = FALSE) {
  require_arguments("data")
  options <- list(
    data = data, epsilon = epsilon, trust = trust, schema = schema, keep = keep, drop = drop,
    output = output, ...
  )
  as_release(run("release", options, quiet), data)
}

# `model` is the frame, or the linked frames, whose kind and kept types the table gets.
as_release <- function(result, model) {
  table <- if (!is.null(result$table)) frames_of(result$table, result$streams, model, fit_kept)
  structure(
    list(
      table = table, receipt = as_receipt(result$receipt), summary = result$summary,
      notes = result$notes
    ),
    class = "twofold_release"
  )
}

schema <- function(data, ..., keep = NULL, drop = NULL, output = NULL, quiet = FALSE) {
  require_arguments("data")
  options <- list(data = data, keep = keep, drop = drop, output = output, ...)
  draft <- structure(run("schema", options, quiet)$schema$toml, class = "twofold_schema")
  if (is.null(output)) draft else invisible(draft)
}

evaluate <- function(original, released, ..., schema = NULL, quasi = NULL, sensitive = NULL,
                     quiet = FALSE) {
  require_arguments("original", "released")
  options <- list(
    original = original, released = released, schema = schema, quasi = quasi,
    sensitive = sensitive, ...
  )
  as_figures(run("evaluate", options, quiet), "twofold_evaluation")
}

ledger <- function(ledger) {
  require_arguments("ledger")
  as_figures(run("ledger", list(ledger = ledger)))
}

keygen <- function(output, force = FALSE) {
  require_arguments("output")
  run("keygen", list(output = output, force = force))
  invisible(output)
}

sentences <- function(output, language = NULL, force = FALSE) {
  require_arguments("output")
  run("sentences", list(output = output, language = language, force = force))
  invisible(output)
}

audit <- function(plan = NULL, ..., quiet = FALSE) {
  as_figures(run("audit", list(plan = plan, ...), quiet))
}

experiment <- function(data, output, ..., quiet = FALSE) {
  require_arguments("data", "output")
  run("experiment", list(data = data, output = output, ...), quiet)
  invisible(output)
}
