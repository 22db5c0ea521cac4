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
