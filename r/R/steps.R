# The steps of a collection. Only `randomize` sees protected values.

plan <- function(schema, ..., epsilon = NULL, output = NULL, quiet = FALSE) {
  require_arguments("schema")
  options <- list(schema = schema, epsilon = epsilon, output = output, ...)
  if ("rows" %in% names(options)) fail_usage("`rows` goes with `forecast`, which takes the plan.")
  as_stored(run("plan", options, quiet)$plan, "twofold_plan")
}

forecast <- function(plan, rows) {
  require_arguments("plan", "rows")
  as_figures(run("forecast", list(plan = plan, rows = rows)))
}

randomize <- function(data, plan, ..., output = NULL, quiet = FALSE) {
  require_arguments("data", "plan")
  result <- run("randomize", list(data = data, plan = plan, output = output, ...), quiet)
  if (!is.null(output)) {
    return(invisible(output))
  }
  lines <- character()
  if (!is.null(result$reports)) lines <- lines_of(result$streams[[result$reports$bytes + 1]])
  types <- if (is.data.frame(data)) without_rows(data, unlist(result$facts$kept))
  structure(lines, types = types, class = "twofold_reports")
}

serve <- function(plan, output, ..., quiet = FALSE) {
  require_arguments("plan", "output")
  run("serve", list(plan = plan, output = output, ...), quiet)
  invisible(output)
}

tally <- function(reports, plan, ..., quiet = FALSE) {
  require_arguments("reports", "plan")
  as_stored(run("tally", list(reports = reports, plan = plan, ...), quiet)$tally, "twofold_tally")
}

estimate <- function(tally, by) {
  require_arguments("tally", "by")
  as_figures(run("estimate", list(tally = tally, by = by)))
}

fit <- function(reports, plan, ..., quiet = FALSE) {
  require_arguments("reports", "plan")
  as_stored(run("fit", list(reports = reports, plan = plan, ...), quiet)$model, "twofold_model")
}

restore <- function(reports, model, ..., quiet = FALSE) {
  require_arguments("reports", "model")
  types <- shared_types(parts_of(reports))
  options <- list(reports = reports, model = model, types = if (length(types) > 0) types, ...)
  as_release(run("restore", options, quiet), types)
}

shared_types <- function(parts) {
  types <- unique(lapply(parts, attr, "types"))
  if (length(types) == 1) types[[1]]
}

# The kind of a frame and the types of some columns, with no cell, level or attribute of the rest.
without_rows <- function(frame, names) {
  columns <- unclass(frame)[intersect(names(frame), names)]
  emptied <- lapply(columns, function(x) if (is.factor(x)) droplevels(x[0]) else x[0])
  structure(emptied, row.names = integer(), class = frame_class(frame))
}

lines_of <- function(stream) {
  bytes <- as.raw(nanoarrow::collect_array_stream(stream)[[1]]$buffers[[2]])
  connection <- rawConnection(bytes)
  on.exit(close(connection))
  readLines(connection, encoding = "UTF-8")
}

parts_of <- function(reports) {
  if (inherits(reports, c("twofold_reports", "twofold_stored"))) list(reports) else as.list(reports)
}

describe_reports <- function(reports) {
  if (length(parts_of(reports)) == 0) fail_usage("`reports` is empty.")
  lapply(unname(parts_of(reports)), function(part) {
    if (inherits(part, "twofold_reports")) {
      list(json = enc2utf8(paste0(part, "\n", collapse = "")))
    } else if (inherits(part, "twofold_tally") || is_path_of_reports(part)) {
      plain_option(part, "reports", "stored")
    } else {
      fail_usage("`reports` takes what `randomize` or `tally` gave, paths, or a list of these.")
    }
  })
}

# The library would quote a report's line, as a file that does not exist.
is_path_of_reports <- function(part) {
  is.character(part) && length(part) == 1 && !isTRUE(startsWith(part, "{"))
}

`[.twofold_reports` <- function(x, ...) {
  structure(NextMethod(), types = attr(x, "types"), class = class(x))
}

c.twofold_reports <- function(...) {
  parts <- list(...)
  lines <- unlist(lapply(parts, as.character), use.names = FALSE)
  structure(lines, types = shared_types(parts), class = "twofold_reports")
}
