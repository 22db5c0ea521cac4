test_that("a curator needs no schema, and saves what it found", {
  people <- smokers(3000)
  people$smoker[1] <- "SECRET"
  found <- withr::local_tempfile(fileext = ".toml")
  result <- calmly(release(people, epsilon = 4, trust = "curator", schema_out = found))
  expect_identical(result$receipt$domains, "discovered")
  expect_setequal(setdiff(as.character(result$table$smoker), "Other"), c("no", "yes"))
  expect_false(any(grepl("SECRET", readLines(found))))
  expect_identical(calmly(release(people, epsilon = 4, schema = found))$receipt$domains, "declared")
})

test_that("a person whom read.csv took for the header is not published", {
  lines <- paste(c(47, 18:80), c("yes", "no"), rep(c("yes", "no", "no"), 640), sep = ",")
  frame <- read.csv(text = lines)
  expect_named(frame, c("X47", "yes", "yes.1"))
  expect_error(release(frame, epsilon = 20, trust = "curator"), "pass `?header = TRUE")
  result <- calmly(release(frame, epsilon = 20, trust = "curator", header = TRUE))
  expect_named(result$table, names(frame))
})
