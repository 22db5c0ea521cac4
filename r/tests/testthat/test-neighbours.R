# One person's protected cells may stop a run, and never change it otherwise. Each test releases two
# inputs that differ in one person, as R would have built them, and compares all but the cells.

all_but_cells <- function(frame) {
  list(attributes(frame), lapply(frame, attributes), lapply(frame, typeof))
}

expect_alike <- function(make, usual, odd, declared) {
  schema <- declare(declared, column("site", role = "keep"))
  results <- lapply(list(usual[1], odd), function(cell) {
    frame <- make(c(cell, scrambled(usual)))
    frame$site <- rep_len(1:2, nrow(frame))
    calmly(release(frame, epsilon = 4, schema = schema))
  })
  testthat::expect_identical(all_but_cells(results[[1]]$table), all_but_cells(results[[2]]$table))
  published <- serialize(results[[2]][c("table", "receipt")], NULL)
  testthat::expect_length(grepRaw("secret", published), 0)
}

category <- column("x", values = c("a", "b", "rest"), other = "rest", nullable = TRUE)

numbers <- column("x", values = c("1", "2", "9"), other = "9", nullable = TRUE)

test_that("levels come from the schema", {
  for (kind in list(factor, ordered, function(x) factor(x, unique(x)), function(x) addNA(x, 1))) {
    for (odd in c("secret", "b", NA)) {
      expect_alike(function(x) data.frame(x = kind(x)), c("a", "b"), odd, category)
    }
  }
})

test_that("a type that R guessed from the cells does not come back", {
  guessed <- function(x) data.frame(x = utils::type.convert(x, as.is = TRUE))
  for (odd in c("1.5", "secret", "3000000000", NA)) expect_alike(guessed, c("1", "2"), odd, numbers)
  binned <- column("x", type = "integer", bins = c(0, 5, 10), nullable = TRUE)
  for (odd in c("3000000000", NA)) expect_alike(guessed, c("1", "7"), odd, binned)
  expect_alike(guessed, NA_character_, "secret", category)
  labelled <- function(x) data.frame(x = haven::labelled(guessed(x)$x))
  expect_alike(labelled, c("1", "2"), "1.5", numbers)
})

test_that("a logical column is one, however one person has spelled it", {
  guessed <- function(x) data.frame(x = utils::type.convert(x, as.is = FALSE))
  flag <- column("x", values = c("true", "false"))
  expect_alike(guessed, c("TRUE", "FALSE"), "true", flag)
  expect_identical(exactly(guessed(c("true", "FALSE")), declare(flag))$x, c(TRUE, FALSE))
})

test_that("a factor that one person's text has made stops the run", {
  people <- data.frame(x = utils::type.convert(c("secret", scrambled(1:2)), as.is = FALSE))
  error <- expect_error(exactly(people, declare(numbers)), '"x"', class = "twofold_input_error")
  expect_false(grepl("secret", conditionMessage(error)))
})

test_that("row names, groups and other attributes do not come back", {
  decorated <- function(x) {
    frame <- data.frame(x = x, row.names = paste(x, seq_along(x)))
    attr(frame$x, "format.stata") <- paste0("%", max(nchar(x)), "s")
    attr(frame$x, "first") <- x[1]
    structure(frame, groups = unique(x), class = c(x[1], "data.frame"))
  }
  expect_alike(decorated, c("a", "b"), "secret", category)
})

test_that("tags and codes that the schema does not list do not come back", {
  labelled <- function(x) data.frame(x = haven::labelled(x, c(a = 1, b = 2, rest = 3)))
  for (odd in c(haven::tagged_na("s"), 77)) expect_alike(labelled, c(1, 2), odd, category)
})

test_that("a kept column brings neither unused levels nor names", {
  people <- tibble::tibble(
    smoker = smokers()$smoker,
    site = structure(factor(rep("north", 600), c("secret", "north")), names = rep("secret", 600))
  )
  released <- exactly(people, declare(smoker_columns[[2]], column("site", role = "keep")))
  expect_identical(released$site, factor(rep("north", 600)))
})

test_that("a kept factor's levels do not follow a protected column", {
  people <- smokers()
  people$town <- scrambled(c("Oslo", "Bern", "Riga"))
  towns <- function(levels, ...) {
    people$town <- factor(people$town, levels, ordered = TRUE)
    schema <- list(columns = c(smoker_columns, list(column("town", role = "keep", ...))))
    exactly(people, schema)$town[0]
  }
  for (levels in list(c("Riga", "Bern", "Oslo"), c("Bern", "Oslo", "Riga"))) {
    expect_identical(towns(levels), factor(character(), c("Bern", "Oslo", "Riga")))
    listed <- towns(levels, values = c("oslo", "Rome", "Riga", "Bern"))
    expect_identical(listed, ordered(character(), c("Oslo", "Riga", "Bern")))
  }
})

test_that("one odd cell does not change how read.csv's other cells are matched", {
  schema <- declare(
    column("area", values = c("01", "02", "X"), other = "X"),
    column("sex", values = c("F", "M"))
  )
  for (last in c("01,F", "X,M")) {
    people <- utils::read.csv(text = c("area,sex", rep(c("01,F", "02,F"), 50), last))
    released <- exactly(people, schema)
    expect_identical(sum(released$area == "02" & released$sex == "F"), 50L)
  }
})
