# Turns a function's arguments into a request to the C entry point, and runs it.

# As numbered in twofold/c_api.h.
event_names <- c("note", "warning", "table", "result", "error", "message", "amount", "ready")
error_kinds <- c("system_failure", "usage_error", "input_error", "interrupted")

# Gives the parsed result, with the run's `notes` and its `streams`.
run <- function(verb, options, quiet = FALSE) {
  if (!isTRUE(quiet) && !isFALSE(quiet)) fail_usage("`quiet` takes TRUE or FALSE.")
  request <- request_of(verb, options)
  send(verb, request$options, request$streams, quiet)
}

send <- function(verb, options, streams = list(), quiet = FALSE) {
  heard <- list2env(list(notes = character(), streams = list()))
  hear <- function(event, text, table) {
    switch(event_names[event],
      message = heard$data <- jsonlite::parse_json(text),
      note = {
        heard$notes <- c(heard$notes, text)
        if (!quiet) note(text)
      },
      warning = warn(text),
      ready = note(paste("listening at", trimws(jsonlite::parse_json(text)$text))),
      table = {
        stream <- nanoarrow::nanoarrow_allocate_array_stream()
        nanoarrow::nanoarrow_pointer_move(table, stream)
        heard$streams <- c(heard$streams, stream)
      },
      result = ,
      error = heard$text <- text
    )
  }
  request <- to_json(list(verb = verb, options = options, on = " = TRUE", off = " = FALSE"))
  status <- .Call("run", request, streams, hear, PACKAGE = "twofold")
  if (status != 0) fail(error_kinds[status], heard$text, data = heard$data)
  c(jsonlite::parse_json(heard$text), list(notes = heard$notes, streams = heard$streams))
}

request_of <- function(verb, options) {
  keywords <- names(options)
  if (!all(nzchar(keywords))) fail_usage("every option needs its name, as in `epsilon = 1`.")
  if (anyDuplicated(keywords)) {
    fail_usage("`", keywords[anyDuplicated(keywords)], "` is given twice.")
  }
  kinds <- send("options", list(of = verb))$figures
  inputs <- list2env(list(streams = list(), columns = list()))
  describe <- function(frame) {
    columns <- columns_of(frame)
    inputs$columns <- c(inputs$columns, unclass(frame))
    inputs$streams <- c(inputs$streams, stream_of(columns, nrow(frame)))
    list(stream = length(inputs$streams) - 1L, columns = codebook_of(frame, names(columns)))
  }
  for (keyword in keywords[!vapply(options, is.null, NA)]) {
    value <- options[[keyword]]
    # The library refuses a keyword that it does not know, and suggests another.
    kind <- c(kinds[[keyword]], "plain")[1]
    is_path <- is.character(value) && length(value) == 1 && is.null(dim(value))
    options[[keyword]] <- if (kind == "table" && !is_path) {
      describe_tables(value, keyword, describe)
    } else if (length(value) > 1 && any(vapply(inputs$columns, identical, NA, value))) {
      # The library would quote a cell, as a name that no column has.
      fail_usage("`", keyword, "` was given the cells of a column.\nGive its name, in quotes.")
    } else if (kind == "reports") {
      describe_reports(value)
    } else {
      plain_option(value, keyword, kind)
    }
  }
  list(options = options, streams = inputs$streams)
}

describe_tables <- function(tables, keyword, describe) {
  if (is.data.frame(tables)) {
    return(describe(tables))
  }
  if (!is.list(tables) || length(tables) == 0 || !all(vapply(tables, is.data.frame, NA))) {
    fail_usage("`", keyword, "` takes a data frame, a named list of them, or a path.")
  }
  names <- names(tables)
  if (is.null(names) || anyNA(names) || !all(nzchar(names)) || anyDuplicated(names)) {
    fail_usage("each of the linked frames in `", keyword, "` needs a name of its own.")
  }
  names(tables) <- as_utf8(names, "a table's name")
  list(tables = lapply(tables, describe))
}

plain_option <- function(value, keyword, kind) {
  if (inherits(value, "twofold_schema")) {
    return(list(toml = paste(value, collapse = "\n")))
  }
  if (inherits(value, "twofold_stored")) {
    return(list(json = attr(value, "json")))
  }
  if (is.list(value) && kind %in% c("schema", "stored")) {
    if (keyword == "receipt" && is.data.frame(value[["columns"]])) {
      # `jsonlite::fromJSON` does this, and it cannot be undone.
      fail_usage("`receipt` was simplified when it was read.\nGive the path of its file.")
    }
    if (kind == "schema" && is.null(value[["format"]])) value$format <- 1L
    return(list(json = to_json(value, keyword)))
  }
  if (!is.atomic(value) || anyNA(value)) fail_usage("`", keyword, "` has a wrong type, or is NA.")
  if (!is.character(value) && !is.factor(value)) {
    return(as.vector(value))
  }
  value <- as.character(value)
  is_path <- kind %in% c("table", "schema", "stored", "path")
  as_utf8(if (is_path) path.expand(value) else value, paste0("`", keyword, "`"))
}

to_json <- function(value, keyword = "options") {
  # An error in computing the value is not one in converting it.
  force(value)
  json <- tryCatch(
    jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(17), null = "null", na = "string"),
    error = function(error) fail_usage("`", keyword, "` holds something that has no JSON form.")
  )
  enc2utf8(as.character(json))
}
