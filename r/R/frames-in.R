# Data frames to Arrow streams. Only names, cells and declared labels go in.

# Each text is converted by itself, so that no cell decides how another is read. One that is not in
# the locale's encoding is taken for UTF-8.
as_utf8 <- function(text, what) {
  text <- as.vector(unclass(text))
  latin <- Encoding(text) == "latin1"
  text[latin] <- enc2utf8(text[latin])
  if (!l10n_info()[["UTF-8"]]) {
    native <- which(Encoding(text) == "unknown")
    converted <- iconv(text[native], "", "UTF-8")
    text[native[!is.na(converted)]] <- converted[!is.na(converted)]
  }
  if (!all(validUTF8(text))) {
    fail_input(what, " holds text of an unknown encoding.\nConvert it with `iconv()`.")
  }
  Encoding(text) <- "UTF-8"
  text
}

called <- function(name) paste0("column \"", name, "\"")

# The kind of codes that a column declares, or NULL. Stata and SAS may tag NA without any label.
codes_of <- function(column) {
  if (inherits(column, "haven_labelled")) {
    if (is.character(column)) {
      return("text")
    }
    return(if (inherits(column, "haven_labelled_spss")) "spss" else "stata")
  }
  formatted <- any(c("format.stata", "format.sas") %in% names(attributes(column)))
  if (formatted && is.double(column) && !is.object(column)) "stata"
}

# haven tags NA with any character, and Stata and SAS only with letters. Each other tag that has a
# label borrows a letter that has none. Gives those letters, named by their tags.
borrowed_letters <- function(column) {
  labels <- attr(column, "labels", exact = TRUE)
  tags <- if (is.double(labels)) tolower(haven::na_tag(labels))
  odd <- utils::head(setdiff(tags, c(letters, "_", NA)), length(setdiff(letters, tags)))
  structure(rev(setdiff(letters, tags))[seq_along(odd)], names = odd)
}

# Codes of `column` as text that loses nothing: "3", ".a" or "Y".
spell_codes <- function(codes, column, name) {
  if (!requireNamespace("haven", quietly = TRUE)) {
    fail_usage(called(name), " came from haven, and needs that package.\nInstall it.")
  }
  kind <- codes_of(column)
  codes <- as.vector(unclass(codes))
  if (kind == "text") {
    return(as_utf8(codes, called(name)))
  }
  distinct <- unique(codes[!is.na(codes)])
  text <- sprintf("%.17g", as.double(distinct))[match(codes, distinct)]
  if (kind == "stata" && is.double(codes)) {
    own <- setdiff(c(letters, "_"), borrowed <- borrowed_letters(column))
    tags <- c(own, borrowed)[match(tolower(haven::na_tag(codes)), c(own, names(borrowed)))]
    text[!is.na(tags)] <- paste0(".", tags[!is.na(tags)])
  }
  text
}

# What a frame declares that Arrow cannot say, in the form of twofold/c_api.h.
codebook_of <- function(frame, names) {
  entries <- Map(declarations_of, unclass(frame), names)
  unname(entries[lengths(entries) > 1])
}

declarations_of <- function(column, name) {
  declared <- function(which) attr(column, which, exact = TRUE)
  entry <- list(name = name)
  label <- declared("label")
  if (is.character(label) && length(label) == 1 && !is.na(label)) {
    entry$label <- as_utf8(label, called(name))
  }
  if (is.factor(column)) entry$category <- TRUE
  if (inherits(column, "difftime") && !inherits(column, "hms")) entry$unit <- units(column)
  entry$codes <- codes_of(column)
  if (is.null(entry$codes)) {
    return(entry)
  }
  spelled <- function(which) {
    if (is.null(declared(which))) character() else spell_codes(declared(which), column, name)
  }
  codes <- spelled("labels")
  labels <- as_utf8(as.character(names(declared("labels"))), called(name))
  entry$labels <- unname(Map(c, codes, labels))[!is.na(codes) & !is.na(labels)]
  range <- spelled("na_range")
  # haven reads the LO of SPSS 21 and later as NA.
  if (anyNA(range)) range[is.na(range)] <- c("-inf", "inf")[is.na(range)]
  ranges <- c(lapply(spelled("na_values"), rep, 2), list(range))
  entry$missing <- Filter(length, ranges)
  entry
}

# The columns of a frame as Arrow arrays, by name.
columns_of <- function(frame) {
  if (length(frame) == 0) fail_input("the frame has no columns.")
  names <- as_utf8(as.character(names(frame)), "a column's name")
  if (length(names) < length(frame) || anyNA(names)) fail_input("a column has no name.")
  structure(Map(array_of, unclass(frame), names, nrow(frame)), names = names)
}

array_of <- function(column, name, rows) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  # The cells of a matrix with one column, as `scale()` gives, are those of a vector.
  readable <- typeof(column) %in% c("logical", "integer", "double", "character")
  if (!readable || length(column) != rows) {
    fail_input(called(name), " is a list, a matrix or another type that twofold cannot read.\n",
               "Convert it, or remove it.")
  }
  if (!is.null(codes_of(column))) {
    return(nanoarrow::as_nanoarrow_array(spell_codes(column, column, name)))
  }
  if (inherits(column, c("Date", "POSIXct", "difftime"))) {
    return(temporal_array(column, name))
  }
  if (is.factor(column)) {
    return(dictionary_array(column, name))
  }
  cells <- as.vector(unclass(column))
  if (inherits(column, "integer64")) {
    class(cells) <- "integer64"
  } else if (is.character(cells)) {
    cells <- as_utf8(cells, called(name))
  }
  nanoarrow::as_nanoarrow_array(cells)
}

dictionary_array <- function(column, name) {
  codes <- as.vector(unclass(column))
  levels <- as_utf8(as.character(levels(column)), called(name))
  if (any(codes < 1 | codes > length(levels), na.rm = TRUE)) {
    fail_input(called(name), " is a factor with codes that have no level.")
  }
  array <- nanoarrow::as_nanoarrow_array(structure(codes, levels = levels, class = "factor"))
  type <- nanoarrow::na_dictionary(nanoarrow::na_string(), ordered = is.ordered(column))
  nanoarrow::nanoarrow_array_set_schema(array, type)
  array
}

# The zone in which R shows a column of times: its own, or else the session's.
zone_of <- function(column) {
  zones <- c(attr(column, "tzone")[1], Sys.getenv("TZ"))
  zone <- sub("^:", "", zones[!is.na(zones) & nzchar(zones)][1])
  if (is.na(zone)) zone <- suppressWarnings(Sys.timezone())
  if (is.na(zone)) "UTC" else zone
}

temporal_array <- function(column, name) {
  days <- inherits(column, "Date")
  span <- inherits(column, "difftime")
  count <- as.vector(if (span) as.double(column, units = "secs") else unclass(column))
  ticks <- if (days) floor(count) else round(count * 1e6)
  if (any(abs(ticks) >= if (days) 2^31 else 2^63, na.rm = TRUE)) {
    fail_input(called(name), " holds an infinite date or time.\nMake it NA.")
  }
  storage <- if (days) nanoarrow::na_int32() else nanoarrow::na_int64()
  type <- if (days) {
    nanoarrow::na_date32()
  } else if (span) {
    nanoarrow::na_duration("us")
  } else {
    nanoarrow::na_timestamp("us", zone_of(column))
  }
  array <- nanoarrow::as_nanoarrow_array(as.double(ticks), schema = storage)
  nanoarrow::nanoarrow_array_set_schema(array, type)
  array
}

stream_of <- function(columns, rows) {
  type <- nanoarrow::na_struct(lapply(columns, nanoarrow::infer_nanoarrow_schema))
  batch <- nanoarrow::nanoarrow_array_modify(
    nanoarrow::nanoarrow_array_init(type),
    list(length = rows, children = columns)
  )
  nanoarrow::basic_array_stream(list(batch), type)
}
