visits <- function() {
  cbind(smokers(), ward = scrambled(1:4), site = scrambled(factor(c("Zürich", "Bern"))))
}

exact_plan <- function(...) {
  columns <- c(smoker_columns, list(column("ward", role = "keep"), column("site", role = "keep")))
  calmly(plan(list(columns = columns), column_epsilon = 60, method = "uniform", ...))
}

test_that("the steps give back the rows, with the types of the kept columns", {
  asked <- exact_plan()
  reports <- calmly(randomize(visits(), asked, shuffle = FALSE))
  expect_output(print(reports), "<600 reports>")
  table <- calmly(restore(reports, fit(reports, asked), shuffle = FALSE))$table
  expect_identical(as.character(table$smoker), visits()$smoker)
  expect_identical(table[c("ward", "site")], visits()[c("ward", "site")])
})

test_that("reports carry nothing of a protected column beside their lines", {
  reports <- calmly(randomize(visits(), exact_plan()))
  expect_named(attr(reports, "types"), c("ward", "site"))
  expect_identical(nrow(attr(reports, "types")), 0L)
})

test_that("reports, their files and tallies add up", {
  asked <- exact_plan()
  reports <- calmly(randomize(visits(), asked))
  file <- withr::local_tempfile(fileext = ".jsonl")
  writeLines(reports[1:100], file, useBytes = TRUE)
  counted <- tally(list(file, tally(reports[101:250], asked), reports[251:600]), asked)
  expect_identical(as.character(counted), as.character(tally(reports, asked)))
  expect_equal(estimate(counted, "smoker")$cells$share, c(1, 2) / 3, tolerance = 1e-3)
  expect_error(tally(unclass(reports), asked), "takes what", class = "twofold_usage_error")
  expect_error(tally(list(reports, reports), asked), "twice", class = "twofold_error")
})

test_that("joined reports are still reports", {
  reports <- calmly(randomize(visits(), exact_plan()))
  expect_identical(c(reports[1:100], reports[101:600]), reports)
})

test_that("functions that give figures pass on the library's errors", {
  expect_error(ledger("absent.json"), "absent.json", class = "twofold_input_error")
  expect_error(evaluate(visits(), "absent.csv"), "absent.csv", class = "twofold_input_error")
})

test_that("a plan is forecast, audited and served", {
  asked <- plan(smoker_schema, epsilon = 2)
  expect_equal(asked$epsilon_per_person, 2, tolerance = 1e-6)
  expect_output(print(forecast(asked, 1000)), "smoker")
  expect_length(audit(asked, trials = 2000)$failures, 0)
  file <- withr::local_tempfile(fileext = ".jsonl")
  said <- tryCatch(serve(asked, file, port = 0), twofold_note = conditionMessage)
  expect_match(said, "listening at http://127.0.0.1:")
})

test_that("a ledger adds releases up", {
  file <- withr::local_tempfile(fileext = ".json")
  for (epsilon in 1:2) {
    calmly(release(smokers(), epsilon = epsilon, schema = smoker_schema, ledger = file))
  }
  expect_equal(ledger(file)$epsilon_total, 3, tolerance = 1e-6)
})

test_that("sentences and an experiment write their files", {
  folder <- withr::local_tempdir()
  file <- sentences(file.path(folder, "de.toml"), "de")
  expect_match(readLines(file), " und ", all = FALSE)
  calmly(experiment(smokers(), file.path(folder, "out"), schema = smoker_schema, runs = 2))
  expect_setequal(list.files(file.path(folder, "out")), c("figure1.svg", "results.csv"))
})

test_that("an error has its place and its options", {
  people <- smokers()
  people$smoker[7] <- "maybe"
  error <- tryCatch(release(people, epsilon = 1, schema = smoker_schema), error = identity)
  expect_identical(error$place[c("row", "column")], list(row = 7L, column = "smoker"))
  error <- tryCatch(release(people, epsilon = 1, schema = smoker_schema, cap = 1), error = identity)
  expect_identical(error$options, c("cap", "ledger"))
})

test_that("a plan does not take the rows of a forecast", {
  expect_error(exact_plan(rows = 100), "goes with `forecast`", class = "twofold_usage_error")
})
