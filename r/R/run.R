# Turns a function's arguments into a request to the C entry point, and runs it.

table_options <- c("data", "original", "released", "table")
path_options <- c(table_options, "schema", "output", "receipt", "tally", "html", "ledger", "key",
                  "sentences")

# As numbered in twofold/c_api.h.
event_names <- c("note", "warning", "table", "result", "error")
error_kinds <- c("system_failure", "usage_error", "input_error", "interrupted")

# Gives the parsed result, with the run's `notes` and the `streams` of its tables.
run <- function(verb, options, quiet = FALSE) {
  if (!isTRUE(quiet) && !isFALSE(quiet)) fail_usage("`quiet` takes TRUE or FALSE.")
  request <- request_of(verb, options)
  heard <- list2env(list(notes = character(), streams = list()))
  hear <- function(event, text, table) {
    switch(event_names[event],
      note = {
        heard$notes <- c(heard$notes, text)
        if (!quiet) note(text)
      },
      warning = warn(text),
      table = {
        stream <- nanoarrow::nanoarrow_allocate_array_stream()
        nanoarrow::nanoarrow_pointer_move(table, stream)
        heard$streams <- c(heard$streams, stream)
      },
      result = ,
      error = heard$text <- text
    )
  }
  status <- .Call("run", request$json, request$streams, hear, PACKAGE = "twofold")
  if (status != 0) fail(error_kinds[status], heard$text)
  c(jsonlite::parse_json(heard$text), list(notes = heard$notes, streams = heard$streams))
}

request_of <- function(verb, options) {
  keywords <- names(options)
  if (!all(nzchar(keywords))) fail_usage("every option needs its name, as in `epsilon = 1`.")
  if (anyDuplicated(keywords)) {
    fail_usage("`", keywords[anyDuplicated(keywords)], "` is given twice.")
  }
  inputs <- list2env(list(streams = list(), columns = list()))
  describe <- function(frame) {
    columns <- columns_of(frame)
    inputs$columns <- c(inputs$columns, unclass(frame))
    inputs$streams <- c(inputs$streams, stream_of(columns, nrow(frame)))
    list(stream = length(inputs$streams) - 1L, columns = codebook_of(frame, names(columns)))
  }
  for (keyword in keywords[!vapply(options, is.null, NA)]) {
    value <- options[[keyword]]
    is_path <- is.character(value) && length(value) == 1 && is.null(dim(value))
    options[[keyword]] <- if (keyword %in% table_options && !is_path) {
      describe_tables(value, keyword, describe)
    } else if (length(value) > 1 && any(vapply(inputs$columns, identical, NA, value))) {
      # The library would quote a cell, as a name that no column has.
      fail_usage("`", keyword, "` was given the cells of a column.\nGive its name, in quotes.")
    } else {
      plain_option(value, keyword)
    }
  }
  request <- list(verb = verb, options = options, on = " = TRUE", off = " = FALSE")
  list(json = to_json(request), streams = inputs$streams)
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

plain_option <- function(value, keyword) {
  if (inherits(value, "twofold_schema")) {
    return(list(toml = paste(value, collapse = "\n")))
  }
  if (is.list(value) && keyword %in% c("schema", "receipt", "statistics")) {
    if (keyword == "receipt" && is_simplified(value)) {
      fail_usage("`receipt` was simplified when it was read.\nGive the path of its file.")
    }
    if (keyword == "schema" && is.null(value[["format"]])) value$format <- 1L
    json <- if (inherits(value, "twofold_receipt")) attr(value, "json") else to_json(value, keyword)
    return(list(json = json))
  }
  if (!is.atomic(value) || anyNA(value)) fail_usage("`", keyword, "` has a wrong type, or is NA.")
  if (!is.character(value) && !is.factor(value)) {
    return(as.vector(value))
  }
  value <- as.character(value)
  # The library would quote all of it, as a file that does not exist.
  if (keyword %in% path_options && any(grepl("\n", value, fixed = TRUE, useBytes = TRUE))) {
    fail_usage("`", keyword, "` takes the path of a file, and not its text.")
  }
  as_utf8(if (keyword %in% path_options) path.expand(value) else value, paste0("`", keyword, "`"))
}

# As by `jsonlite::fromJSON`, which cannot be undone.
is_simplified <- function(receipt) {
  !inherits(receipt, "twofold_receipt") && is.data.frame(receipt[["columns"]])
}

to_json <- function(value, keyword = "options") {
  json <- tryCatch(
    jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(17), null = "null", na = "string"),
    error = function(error) fail_usage("`", keyword, "` holds something that has no JSON form.")
  )
  enc2utf8(as.character(json))
}
