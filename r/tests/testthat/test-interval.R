test_that("the interval follows its formula, and matches numbers by name", {
  tables <- list(list(y = 2, x = 4), list(x = -2, y = NA))
  found <- interval(unlist, list(x = 1, y = 1, z = 1), tables, level = 0.9)
  reach <- c(x = stats::qt(0.95, 2) * 3, y = stats::qt(0.95, 1) * 2, z = NaN)
  expect_equal(as.data.frame(found), data.frame(estimate = 1, low = 1 - reach, high = 1 + reach))
  expect_identical(interval(function(t) t[[1]], list(1), list(list(Inf)))$high, Inf)
})

test_that("a wrong statistic or level is refused", {
  for (statistic in list(toString, function(t) diag(2), function(t) c(a = 1, a = 2), "mean")) {
    expect_error(interval(statistic, list(1), list(list(1))), class = "twofold_usage_error")
  }
  expect_error(interval(unlist, list(1), list(list(1)), level = 95), "`level`")
  expect_error(interval(unlist, list(1), NULL), "`copies`", class = "twofold_usage_error")
})

test_that("a whole result, an absent replicate and a simplified receipt are refused", {
  result <- calmly(release(smokers(), epsilon = 4, schema = smoker_schema))
  copies <- calmly(replicates(result$table, result$receipt, count = 1))
  expect_error(interval(NROW, result, copies), "`table`", class = "twofold_usage_error")
  expect_error(interval(NROW, result$table, copies[1:2]), "`copies`", class = "twofold_usage_error")
  simplified <- jsonlite::fromJSON(as.character(result$receipt))
  expect_error(replicates(result$table, simplified), "simplified", class = "twofold_usage_error")
})

test_that("it names the unmeasured pairs that a statistic rests on", {
  result <- calmly(release(smokers(), epsilon = 0.2, schema = smoker_schema))
  expect_warning(
    copies <- replicates(result$table, result$receipt, count = 3),
    "not measured", class = "twofold_privacy_warning"
  )
  slope <- function(t) stats::coef(stats::lm(smoker == "yes" ~ sex, t))
  # A shuffle cannot leave this unchanged, as it could a count.
  pattern <- function(t) c(slope(t), rows = sum(sqrt(which(t$sex == "f" & t$smoker == "no"))))
  withr::local_seed(1)
  seed <- .Random.seed
  expect_warning(found <- interval(pattern, smokers(), copies[1:2]), '"sex" by "smoker"')
  expect_identical(found$not_measured, list(c("sex", "smoker")))
  expect_output(print(found), "Not measured")
  expect_identical(.Random.seed, seed)
  expect_silent(interval(function(t) mean(t$sex == "f"), result$table, copies))
})

test_that("replicates are read as the recipient read the table", {
  withr::local_dir(withr::local_tempdir())
  people <- cbind(smokers(), job = scrambled(c("z", "y", NA, "y", "y")))
  people$area <- scrambled(c("01", "02"))
  people$owner <- scrambled(c(TRUE, FALSE, NA, TRUE))
  schema <- list(columns = c(smoker_columns, list(
    column("owner", values = c("true", "false"), nullable = TRUE),
    column("job", values = c("z", "y"), nullable = TRUE), column("area", values = c("01", "02"))
  )))
  calmly(release(people, epsilon = 1, trust = "curator", schema = schema, output = "public.csv"))
  receipts <- list("public.csv.receipt.json", jsonlite::read_json("public.csv.receipt.json"))
  codes <- c(area = "character")
  values_of <- function(frame) lapply(frame, function(x) sort(unique(x)))
  for (factors in c(FALSE, TRUE)) {
    table <- utils::read.csv("public.csv", stringsAsFactors = factors, colClasses = codes)
    copy <- calmly(replicates(table, receipts[[1 + factors]], count = 1))[[1]]
    expect_identical(lapply(copy, attributes), lapply(table, attributes))
    expect_identical(values_of(copy), values_of(table))
  }
  expect_error(calmly(replicates(table[1:9, ], receipts[[1]])), "whole release")
  expect_error(calmly(replicates(people, receipts[[1]])), "never the original")
  calmly(replicates("public.csv", count = 2, output = "copies"))
  expect_identical(dir("copies"), c("01.csv", "02.csv"))
})
