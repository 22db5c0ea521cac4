# The recipient's functions. They compute the statistic, and the library does the rest.

replicates <- function(table, receipt = NULL, count = 20, ..., quiet = FALSE) {
  require_arguments("table")
  result <- run("replicate", list(table = table, receipt = receipt, count = count, ...), quiet)
  if (is.null(result$copies)) {
    return(invisible())
  }
  receipt <- as_receipt(result$receipt)
  recipe <- receipt$recipe
  schema <- if (is.null(recipe[["plan"]])) recipe$schema else recipe$plan$schema
  fit <- fit_published(c(unlist(schema$missing), ""))
  copies <- lapply(result$copies, frames_of, result$streams, table, fit)
  structure(copies, receipt = receipt, class = "twofold_replicates")
}

`[.twofold_replicates` <- function(x, ...) {
  structure(NextMethod(), receipt = attr(x, "receipt"), class = class(x))
}

print.twofold_replicates <- function(x, ...) show_text(sprintf("<%d replicates>", length(x)), x)

interval <- function(statistic, table, copies, level = 0.95) {
  require_arguments("statistic", "table", "copies")
  if (!is.function(statistic)) fail_usage("`statistic` takes a function of a table.")
  if (!is.list(table) || inherits(table, "twofold_release")) {
    fail_usage("`table` takes a data frame, or a named list of them.")
  }
  if (!is.list(copies) || length(copies) == 0 || !all(vapply(copies, is.list, NA))) {
    fail_usage("`copies` takes a list of tables.\nMake them with `replicates()`, without `output`.")
  }
  estimate <- numbers_of(statistic(table))
  statistic_of <- function(other) {
    numbers <- numbers_of(statistic(other))
    I(unname(numbers[if (is.null(names(estimate))) seq_along(estimate) else names(estimate)]))
  }
  statistics <- list(estimate = I(unname(estimate)))
  statistics$replicates <- unname(lapply(copies, statistic_of))
  receipt <- attr(copies, "receipt")
  shuffles <- if (!is.null(receipt)) run("shuffles", list(receipt = receipt))$figures
  statistics$shuffled <- lapply(shuffles, function(shuffle) {
    # It could be computed before, so an error means that the shuffle made a difference.
    list(name = shuffle$name, numbers = tryCatch(
      suppressWarnings(statistic_of(shuffled(table, shuffle$moves, shuffle$seed))),
      error = function(error) list()
    ))
  })
  found <- run("interval", list(statistics = statistics, receipt = receipt, level = level))
  end <- function(which) {
    structure(vapply(found$figures[[which]], as.double, 0), names = names(estimate))
  }
  structure(
    list(
      estimate = estimate, low = end("low"), high = end("high"),
      not_measured = lapply(found$figures$not_measured, unlist),
      rough = lapply(found$figures$rough, unlist)
    ),
    text = found$text, class = "twofold_interval"
  )
}

numbers_of <- function(value) {
  if (!(is.numeric(value) || is.logical(value)) || length(dim(value)) > 1) {
    fail_usage(
      "the statistic gives an object of class ", class(value)[1],
      ".\nHave it give a number, or a named vector of numbers."
    )
  }
  names <- names(value)
  if (!is.null(names)) names[is.na(names)] <- "<NA>"
  if (!is.null(names)) names[!nzchar(names)] <- sprintf("[%d]", which(!nzchar(names)))
  if (anyDuplicated(names)) fail_usage("the statistic gives two numbers the same name.")
  structure(as.double(value), names = names)
}

# A frame or linked frames, after some `moves` of the verb "shuffles".
shuffled <- function(table, moves, seed) {
  shuffled_frame <- function(frame, columns) {
    rows <- fixed_permutation(nrow(frame), seed)
    for (name in intersect(unlist(columns), names(frame))) frame[[name]] <- frame[[name]][rows]
    frame
  }
  for (move in moves) {
    if (is.data.frame(table)) {
      table <- shuffled_frame(table, move$columns)
    } else {
      at <- tolower(names(table)) == tolower(move$table)
      table[at] <- lapply(table[at], shuffled_frame, move$columns)
    }
  }
  table
}

# The same each time, and the caller's random numbers go on as if nothing had been drawn.
fixed_permutation <- function(size, seed) {
  global <- globalenv()
  saved <- global$.Random.seed
  on.exit(
    if (is.null(saved)) rm(".Random.seed", envir = global) else global[[".Random.seed"]] <- saved
  )
  set.seed(size + seed)
  sample.int(size)
}

as.data.frame.twofold_interval <- function(x, ...) {
  as.data.frame(unclass(x)[c("estimate", "low", "high")])
}

print.twofold_interval <- function(x, digits = 4, ...) {
  print(as.data.frame(x), digits = digits, row.names = !is.null(names(x$estimate)), ...)
  if (length(x$not_measured) + length(x$rough) > 0) writeLines(attr(x, "text"))
  invisible(x)
}
