test_that("a data.table comes back ready for `:=`", {
  skip_if_not_installed("data.table")
  released <- exactly(data.table::as.data.table(smokers()), smoker_schema)
  # Only code outside a package is taken to know data.table.
  user <- list2env(list(released = released), parent = globalenv())
  expect_silent(evalq(released[, added := 1], user))
  expect_identical(names(released), c("sex", "smoker", "added"))
})
