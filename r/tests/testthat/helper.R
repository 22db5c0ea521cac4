column <- function(name, ...) list(name = name, ...)

declare <- function(...) list(columns = list(...))

# Rows that follow no order of any column.
scrambled <- function(values, rows = 600) {
  values[withr::with_seed(length(values), sample(rep_len(seq_along(values), rows)))]
}

smokers <- function(rows = 600) {
  data.frame(
    sex = scrambled(factor(c("f", "m")), rows),
    smoker = scrambled(c("no", "no", "yes"), rows)
  )
}

smoker_columns <- list(
  column("sex", values = c("m", "f")),
  column("smoker", values = c("yes", "no"))
)

smoker_schema <- list(columns = smoker_columns)

# Small tables get warnings that most tests are not about.
calmly <- function(code) suppressWarnings(suppressMessages(code), "twofold_privacy_warning")

# At this budget every row keeps its values, except in one run of far more than 10^9.
exactly <- function(data, schema, ..., shuffle = FALSE) {
  calmly(release(
    data, column_epsilon = 60, method = "uniform", schema = schema, shuffle = shuffle, ...
  ))$table
}

# Writes a draft that lists every value, and declares it unread.
declared_draft <- function(data, path, ...) {
  draft <- as.character(calmly(schema(data, min_count = 1, ...)))
  writeLines(sub('= "read-from-data"', '= "declared"', draft), path, useBytes = TRUE)
  path
}

local_key <- function(frame = parent.frame()) keygen(withr::local_tempfile(.local_envir = frame))
