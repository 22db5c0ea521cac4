# The steward's functions.

release <- function(data, ..., epsilon = NULL, trust = NULL, schema = NULL, keep = NULL,
                    drop = NULL, output = NULL, quiet = FALSE) {
  require_arguments("data")
  options <- list(
    data = data, epsilon = epsilon, trust = trust, schema = schema, keep = keep, drop = drop,
    output = output, ...
  )
  result <- run("release", options, quiet)
  table <- if (!is.null(result$table)) frames_of(result$table, result$streams, data, fit_kept)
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
  result <- run("evaluate", options, quiet)
  figures <- jsonlite::parse_json(to_json(result$figures), TRUE, simplifyMatrix = FALSE)
  structure(figures, text = result$text, class = "twofold_evaluation")
}

# Simplifying cannot be undone, so a receipt carries its JSON for the library to read.
as_receipt <- function(stored) {
  parsed <- jsonlite::parse_json(stored$json, simplifyVector = TRUE, simplifyMatrix = FALSE)
  structure(parsed, json = stored$json, class = "twofold_receipt")
}

as.character.twofold_receipt <- function(x, ...) trimws(attr(x, "json"))

show_text <- function(text, x) {
  writeLines(trimws(text, "right"))
  invisible(x)
}

print.twofold_release <- function(x, ...) show_text(x$summary, x)

print.twofold_schema <- function(x, ...) show_text(unclass(x), x)

print.twofold_evaluation <- function(x, ...) show_text(attr(x, "text"), x)

print.twofold_receipt <- function(x, ...) {
  utils::str(unclass(x)[names(x)], max.level = 1, no.list = TRUE, give.attr = FALSE)
  invisible(x)
}
