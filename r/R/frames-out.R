# Released streams to data frames. Each is built afresh, so no attribute, level, row name or type of
# a protected column of the input can pass through.

# `described` is a table, or linked tables, of a result. A model is the input's frame of the same
# name, if it has one, and `fit(column, model's column, description)` gives each column its type.
frames_of <- function(described, streams, models, fit) {
  if (is.null(described$tables)) {
    return(frame_of(described, streams, models, fit))
  }
  Map(function(table, name) {
    # A schema may spell a table's name in another letter case.
    model <- if (is.list(models)) models[[match(tolower(name), tolower(names(models)))]]
    frame_of(table, streams, model, fit)
  }, described$tables, names(described$tables))
}

frame_of <- function(described, streams, model, fit) {
  stream <- streams[[described$stream + 1]]
  fields <- stream$get_schema()$children
  arrays <- lapply(nanoarrow::collect_array_stream(stream), function(batch) batch$children)
  names <- as_utf8(names(fields), "a column's name")
  if (!is.data.frame(model)) model <- data.frame()
  places <- match(names, as_utf8(names(model), "a column's name"))
  columns <- lapply(seq_along(fields), function(at) {
    declared <- if (at <= length(described$columns)) described$columns[[at]]
    column <- vector_of(lapply(arrays, `[[`, at), fields[[at]])
    if (!is.null(declared$codes)) column <- with_codes(column, declared)
    if (!is.na(places[at])) column <- fit(column, model[[places[at]]], declared)
    attr(column, "label") <- declared[["label"]]
    column
  })
  frame <- structure(
    columns,
    names = names,
    row.names = .set_row_names(length(columns[[1]])),
    class = frame_class(model)
  )
  # `:=` adds columns in place, and needs room for them.
  if (inherits(frame, "data.table") && requireNamespace("data.table", quietly = TRUE)) {
    frame <- data.table::setalloccol(frame)
  }
  frame
}

frame_class <- function(frame) {
  intersect(class(frame), c("data.table", "tbl_df", "tbl", "data.frame"))
}

vector_of <- function(arrays, field) {
  joined <- function(to = NULL) do.call(c, lapply(arrays, nanoarrow::convert_array, to))
  if (!is.null(field$dictionary)) {
    entries <- vector_of(list(arrays[[1]]$dictionary), field$dictionary)
    # nanoarrow takes the codes of an ordered dictionary only once it has no order.
    unordered <- nanoarrow::nanoarrow_schema_modify(field, list(flags = 2L))
    for (array in arrays) nanoarrow::nanoarrow_array_set_schema(array, unordered)
    arrays <- lapply(arrays, nanoarrow::nanoarrow_array_modify, list(dictionary = NULL))
    codes <- joined(integer()) + 1L
    ordered <- bitwAnd(field$flags, 1L) == 1L
    # One "true" among TRUE and FALSE makes `read.csv` give a factor, which must not show.
    if (is.logical(entries) && !ordered) {
      return(entries[codes])
    }
    return(structure(codes, levels = as_text(entries), class = c(if (ordered) "ordered", "factor")))
  }
  if (!field$format %in% c("l", "L")) {
    return(joined())
  }
  # R has no integers of 64 bits. Text holds those that a double would round.
  numbers <- suppressWarnings(joined(double()))
  size <- max(abs(numbers), 0, na.rm = TRUE)
  if (size >= 2^53) joined(character()) else if (size < 2^31) as.integer(numbers) else numbers
}

# Cells as the library spells them, and so never as "1e+05".
as_text <- function(cells) {
  if (!is.numeric(cells)) {
    return(as.character(cells))
  }
  text <- sprintf("%.15g", as.double(cells))
  inexact <- which(!is.na(cells))[as.double(text[!is.na(cells)]) != cells[!is.na(cells)]]
  text[inexact] <- sprintf("%.17g", cells[inexact])
  replace(text, is.na(cells), NA)
}

# The inverse of `spell_codes`.
read_codes <- function(text, kind) {
  if (kind == "text") {
    return(text)
  }
  distinct <- unique(text)
  tags <- grepl("^[.][a-z_]$", distinct)
  codes <- suppressWarnings(as.double(distinct))
  # R's own reading of a long number can be off in its last bit.
  long <- is.finite(codes) & grepl("^-?(0|[1-9][0-9]*)[.][0-9]{8,}(e[-+][0-9]+)?$", distinct)
  codes[long] <- as.double(jsonlite::parse_json(sprintf("[%s]", toString(distinct[long]))))
  if (any(tags)) codes[tags] <- haven::tagged_na(substring(distinct[tags], 2))
  codes[match(text, distinct)]
}

with_codes <- function(text, declared) {
  part <- function(entries, at) vapply(entries, `[[`, "", at)
  read <- function(text) if (length(text) > 0) read_codes(text, declared$codes)
  codes <- read_codes(text, declared$codes)
  labels <- read(part(declared[["labels"]], 1))
  if (!is.null(labels)) names(labels) <- part(declared[["labels"]], 2)
  low <- part(declared$missing, 1)
  high <- part(declared$missing, 2)
  if (declared$codes == "spss" || length(low) > 0) {
    range <- read(c(low[low != high], high[low != high]))
    haven::labelled_spss(codes, labels, na_values = read(low[low == high]), na_range = range)
  } else if (is.null(labels) && declared$codes == "stata") {
    # The format tells `codes_of` to look for tags again.
    structure(codes, format.stata = "%10.0g")
  } else {
    haven::labelled(codes, labels)
  }
}
