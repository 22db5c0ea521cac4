test_that("wrong options are usage errors in R's spelling", {
  wrong <- list(
    "`epsilon`" = list(),
    "`epsilon` takes a number" = list(epsilon = "4"),
    "`epsilon` takes a number" = list(epsilon = c(1, 2)),
    "`epsilon` has a wrong type, or is NA" = list(epsilon = NA),
    "`shuffle` takes TRUE or FALSE" = list(epsilon = 1, shuffle = "no"),
    "`threads` takes a whole number" = list(epsilon = 1, threads = 1.5),
    "`force = TRUE` has no effect" = list(epsilon = 1, force = TRUE),
    "no option `max.rows`.*\n.*max_rows" = list(epsilon = 1, max.rows = 2),
    "needs its name" = list(1),
    "`split` is given twice" = list(epsilon = 1, split = 0.1, split = 0.2),
    "`keep`.*\n?.*\"smoker\"" = list(epsilon = 1, keep = "smoekr")
  )
  for (at in seq_along(wrong)) {
    error <- expect_error(
      do.call(release, c(list(smokers(), schema = smoker_schema), wrong[[at]])),
      names(wrong)[at], class = "twofold_usage_error"
    )
    expect_null(conditionCall(error))
  }
  for (data in list(1:3, list(), list(smokers()), NULL)) {
    expect_error(release(data, epsilon = 1), "`data`", class = "twofold_usage_error")
  }
})

test_that("cells that are given in the wrong place are not shown", {
  people <- data.frame(name = paste("secret", 1:600), smoker = smokers()$smoker)
  draft <- as.character(calmly(schema(data.frame(x = scrambled(c("secret", "b"))))))
  wrong <- list(
    "`drop` was given the cells" = list(release, people, epsilon = 1, drop = people$name),
    "`quasi` was given the cells" = list(evaluate, people, people, quasi = people$name),
    "`data` takes a data frame" = list(release, matrix("secret"), epsilon = 1),
    "`schema` takes the path" = list(release, people, epsilon = 1, schema = draft),
    "`released` is required" = list(evaluate, people),
    "`data` is required" = list(release, table = people, epsilon = 1),
    "`copies` is required" = list(interval, nrow, people)
  )
  for (text in names(wrong)) {
    call <- wrong[[text]]
    error <- expect_error(do.call(call[[1]], call[-1]), text, class = "twofold_usage_error")
    expect_null(conditionCall(error))
    expect_no_match(conditionMessage(error), "secret")
  }
})

test_that("the defaults are the program's", {
  expect_error(release(smokers(), epsilon = 4), "no schema", class = "twofold_usage_error")
  expect_error(
    release(smokers(), epsilon = 4, schema = calmly(schema(smokers()))), "not declared",
    class = "twofold_usage_error"
  )
  visits <- cbind(smokers(), patient_id = rep(1:300, each = 2))
  schema <- list(columns = c(smoker_columns, list(column("patient_id", role = "keep"))))
  expect_error(
    release(visits, epsilon = 4, schema = schema), "`person`.*`rows_are_people = TRUE`",
    class = "twofold_input_error"
  )
  result <- calmly(release(visits, epsilon = 4, schema = schema, rows_are_people = TRUE))
  expect_true(is.unsorted(result$table$patient_id))
  expect_identical(sort(result$table$patient_id), visits$patient_id)
  expect_error(calmly(replicates(visits, result$receipt)), "never the original")
})

test_that("errors have their kind", {
  expect_error(
    release("absent.csv", epsilon = 1, schema = smoker_schema), "absent",
    class = "twofold_input_error"
  )
  error <- expect_error(
    release(smokers(), epsilon = 4, schema = smoker_schema, receipt = "/dev/full"),
    class = "twofold_system_failure"
  )
  expect_s3_class(error, "twofold_error")
})

test_that("leaving at a warning writes nothing, and muffling it goes on", {
  withr::local_dir(withr::local_tempdir())
  sorted <- smokers()[order(smokers()$sex), ]
  publish <- function() {
    release(sorted, epsilon = 4, schema = smoker_schema, shuffle = FALSE, output = "out.csv")
  }
  expect_match(tryCatch(publish(), twofold_privacy_warning = conditionMessage), "`shuffle = FALSE`")
  expect_identical(dir(all.files = TRUE, no.. = TRUE), character())
  result <- calmly(publish())
  expect_null(result$table)
  written <- readLines("out.csv.receipt.json", encoding = "UTF-8")
  expect_identical(as.character(result$receipt), paste(written, collapse = "\n"))
  expect_identical(dir(), c("out.csv", "out.csv.receipt.json"))
})

test_that("Ctrl-C stops the work with nothing written", {
  withr::local_dir(withr::local_tempdir())
  system("mkfifo in.csv")
  work <- bquote({
    # The writer sends the signal once the run has begun to read, and then writes 100 MB at most.
    feed <- "echo sex,smoker; yes f,no | head -n 99999; kill -INT %d; yes m,no | head -n 20000000"
    system(sprintf("(%s) >in.csv 2>/dev/null", sprintf(feed, Sys.getpid())), wait = FALSE)
    cat(tryCatch(
      class(twofold::release("in.csv", epsilon = 4, schema = .(smoker_schema), output = "out.csv")),
      interrupt = function(condition) "interrupted"
    ))
  })
  script <- withr::local_tempfile(lines = deparse(work))
  # A shell starts a background job with Ctrl-C ignored, and R then leaves it so.
  command <- c("--default-signal=INT", shQuote(c(file.path(R.home("bin"), "Rscript"), script)))
  outcome <- system2("env", command, stdout = TRUE, env = "R_TESTS=", timeout = 120)
  expect_identical(outcome, "interrupted")
  expect_identical(dir(all.files = TRUE, no.. = TRUE), "in.csv")
})

test_that("notes are messages unless quiet, and stay in the result", {
  schema <- declare(column("sex", values = c("female", "x"), other = "x"), smoker_columns[[2]])
  publish <- function(...) suppressWarnings(release(smokers(), epsilon = 4, schema = schema, ...))
  expect_match(tryCatch(publish(), twofold_note = conditionMessage), '^note: .*"sex"')
  expect_match(expect_silent(publish(quiet = TRUE))$notes, '"sex"', all = FALSE)
})

test_that("the help names every flag of the program", {
  skip_if(!nzchar(Sys.which("twofold")), "the program lists its flags")
  pages <- c(release = "release", schema = "schema", evaluate = "evaluate", replicate = "interval")
  text_of <- function(page) unlist(tools::Rd_db("twofold")[paste0(page, ".Rd")])
  listed <- function(verb) {
    help <- system2("twofold", c(verb, "--help-all"), stdout = TRUE)
    chartr("-", "_", unlist(regmatches(help, gregexpr("(?<=--)[a-z-]+", help, perl = TRUE))))
  }
  reading <- c("delimiter", "encoding", "header", "skip_rows", "sheet", "decimal", "date_order")
  for (verb in names(pages)) {
    words <- c(unlist(strsplit(text_of(pages[[verb]]), "[^a-z_]+")), if (verb != "release") reading)
    expect_gt(length(listed(verb)), 3)
    absent <- setdiff(listed(verb), c(words, "help", "help_all", "json", "no_header", "no_shuffle"))
    expect_identical(absent, character())
  }
})

test_that("evaluate gives figures that print as a report", {
  people <- smokers()
  other <- transform(people, smoker = "no")
  figures <- evaluate(people, other, schema = smoker_schema)
  # A third of the people have moved in one of two columns.
  expect_equal(figures$tvd1, 1 / 6)
  expect_output(print(figures), "smoker")
})
