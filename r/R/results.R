# What the functions return, and how it prints.

simplified <- function(json) jsonlite::parse_json(json, TRUE, simplifyMatrix = FALSE)

as_figures <- function(result, class = NULL) {
  figures <- simplified(to_json(result$figures))
  structure(figures, text = result$text, class = c(class, "twofold_figures"))
}

# A receipt, plan, tally or model. Simplifying cannot be undone, so it carries its JSON for the
# library to read.
as_stored <- function(stored, class) {
  structure(simplified(stored$json), json = stored$json, class = c(class, "twofold_stored"))
}

as_receipt <- function(stored) as_stored(stored, "twofold_receipt")

as.character.twofold_stored <- function(x, ...) trimws(attr(x, "json"))

show_text <- function(text, x) {
  writeLines(trimws(text, "right"))
  invisible(x)
}

print.twofold_release <- function(x, ...) show_text(x$summary, x)

print.twofold_schema <- function(x, ...) show_text(unclass(x), x)

print.twofold_figures <- function(x, ...) show_text(attr(x, "text"), x)

print.twofold_reports <- function(x, ...) show_text(sprintf("<%d reports>", length(x)), x)

print.twofold_stored <- function(x, ...) {
  utils::str(unclass(x)[names(x)], max.level = 1, no.list = TRUE, give.attr = FALSE)
  invisible(x)
}
