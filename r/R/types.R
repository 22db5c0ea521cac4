# The two ways in which a released column takes after a column of the input.

# A kept column gets back what Arrow does not carry. Any other stays as the schema has made it.
fit_kept <- function(column, model, declared) {
  if (!isTRUE(declared$kept)) {
    return(column)
  }
  column <- converted(column, model)
  if (identical(codes_of(model), "stata")) column <- with_own_tags(column, borrowed_letters(model))
  if (is.factor(column)) with_public_levels(column, unlist(declared[["levels"]])) else column
}

with_own_tags <- function(column, borrowed) {
  returned <- function(codes) {
    places <- match(haven::na_tag(codes), borrowed)
    replace(codes, !is.na(places), haven::tagged_na(names(borrowed))[places[!is.na(places)]])
  }
  if (length(borrowed) == 0) {
    return(column)
  }
  haven::labelled(returned(as.vector(unclass(column))), returned(attr(column, "labels")))
}

# A level that no row has may be anything, even a value of another column, and `fct_reorder` orders
# the levels by one. So they come in the order of the schema's `values`, and otherwise sorted.
with_public_levels <- function(column, values) {
  used <- levels(droplevels(column))
  numbers <- suppressWarnings(as.double(used))
  loose <- function(text) tolower(trimws(text))
  places <- match(used, values)
  places[is.na(places)] <- match(loose(used), loose(values))[is.na(places)]
  levels <- used[order(places, numbers, used, method = "radix")]
  # The alphabet is not the order that an ordered factor meant.
  ordered <- is.ordered(column) && (length(values) > 0 || !anyNA(numbers))
  factor(as.character(column), levels, ordered = ordered, exclude = NULL)
}

# A replicate gets the types of the published table, however that was read. Otherwise one statistic
# would mean two things, as when a regression takes its baseline from the order of the levels.
fit_published <- function(blanks) {
  function(column, model, declared) converted(column, model, blanks)
}

# `column` in the type of `model`, unless that would lose a cell. `blanks` are spellings of missing,
# which `model` may have in place of NA.
converted <- function(column, model, blanks = "") {
  if (!is.null(codes_of(model)) && is.numeric(column)) {
    return(column)
  }
  if (is.factor(model) || (is.character(model) && !inherits(model, "haven_labelled"))) {
    return(as_category(column, model, blanks))
  }
  cells <- if (is.factor(column)) as.character(column) else column
  result <- tryCatch(suppressWarnings(as_type(cells, model)), error = function(error) column)
  if (identical(is.na(result), is.na(column))) result else column
}

as_category <- function(column, model, blanks) {
  text <- as_text(column)
  known <- as_utf8(if (is.factor(model)) levels(model) else unique(model), "a column")
  if (is.logical(column)) {
    # `read.csv` leaves "true" and "false" as text.
    spellings <- c(known, "FALSE", "TRUE")
    text <- spellings[match(column, as.logical(spellings), incomparables = NA)]
  }
  if (!anyNA(model)) text[is.na(text)] <- intersect(blanks, known)[1]
  if (!is.factor(model)) {
    return(text)
  }
  levels <- union(known, sort(unique(text), method = "radix"))
  factor(text, levels, exclude = NULL, ordered = is.ordered(model))
}

clock_times <- function(text, zone) {
  as.POSIXct(sub("^([0-9-]+)$", "\\1 00:00:00", text), zone, format = "%Y-%m-%d %H:%M:%OS")
}

# Of "07:30" or "-26:05:00", whose hours R's own formats do not take.
seconds_in <- function(text) {
  parts <- strsplit(sub("^-", "", text), ":", fixed = TRUE)
  sum_of <- function(part) sum(as.double(part) * c(3600, 60, 1)[seq_along(part)])
  seconds <- vapply(parts, sum_of, 0) * ifelse(startsWith(text, "-"), -1, 1)
  replace(seconds, lengths(parts) < 2, NA)
}

as_type <- function(cells, model) {
  if (inherits(model, "Date")) {
    as.Date(cells)
  } else if (inherits(model, "POSIXt")) {
    # A time that comes without the model's zone is one on that zone's clocks.
    if (inherits(cells, "POSIXt") && zone_of(cells) != zone_of(model)) {
      cells <- format(cells, "%Y-%m-%d %H:%M:%OS6")
    }
    if (!inherits(cells, "POSIXt")) cells <- clock_times(as.character(cells), zone_of(model))
    .POSIXct(as.double(cells), attr(model, "tzone")[1])
  } else if (inherits(model, "difftime")) {
    if (is.numeric(cells)) cells <- as.difftime(as.double(cells), units = units(model))
    if (is.character(cells)) cells <- as.difftime(seconds_in(cells), units = "secs")
    units(cells) <- units(model)
    if (inherits(model, "hms")) hms::as_hms(cells) else cells
  } else if (inherits(model, "integer64")) {
    bit64::as.integer64(cells)
  } else if (is.logical(model) && !is.numeric(cells)) {
    as.logical(cells)
  } else if (is.numeric(model) && !(is.integer(model) && is.integer(cells))) {
    as.double(cells)
  } else {
    cells
  }
}
