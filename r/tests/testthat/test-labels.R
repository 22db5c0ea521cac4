stata_survey <- function() {
  tag <- haven::tagged_na
  labels <- c(Low = 1, High = 2, Refused = tag("a"))
  tibble::tibble(
    trust = haven::labelled(scrambled(c(1, 2, tag("a"), NA)), labels, label = "Do you trust it?"),
    age = haven::labelled(scrambled(c(20, 21, 80, tag("b"), 20)), c("80 or older" = 80)),
    wave = haven::labelled(scrambled(c(1, 0.1 + 0.2, tag("a"), tag("z"), NA, 2)), labels)
  )
}

stata_schema <- c(format = 2, declare(
  column("trust", values = c("Low", "High", "Refused"), codes = c(1, 2, ".a"), nullable = TRUE),
  column("age", type = "integer", bins = 20:22, special = c("80", ".b"),
         value_labels = list("80" = "80 or older")),
  column("wave", role = "keep")
))

tags_of <- function(frame) lapply(frame, haven::na_tag)

test_that("labels, codes and tagged NA come back", {
  survey <- stata_survey()
  released <- exactly(survey, stata_schema)
  expect_identical(released, survey)
  expect_identical(tags_of(released), tags_of(survey))
  expect_identical(haven::na_tag(attr(released$trust, "labels")), c(NA, NA, "a"))
})

test_that("SPSS's missing codes and labelled text come back", {
  labels <- c(Low = 1, Half = 1.5, Refused = 99)
  survey <- tibble::tibble(
    trust = haven::labelled_spss(scrambled(c(1, 1.5, 99)), labels, na_values = 99),
    sex = haven::labelled(scrambled(c("F", "M")), c(Female = "F", Male = "M")),
    wave = haven::labelled_spss(scrambled(c(1, 97, 99, NA)), labels, na_range = c(90, Inf))
  )
  by_labels <- column("trust", values = names(labels), codes = labels, missing_codes = 99)
  by_codes <- column("trust", values = c("1", "1.5", "99"), missing_codes = 99,
                     value_labels = as.list(stats::setNames(names(labels), labels)))
  for (trust in list(by_labels, by_codes)) {
    sex <- column("sex", values = c("Female", "Male"), codes = c("F", "M"))
    schema <- declare(trust, sex, column("wave", role = "keep"))
    expect_identical(exactly(survey, schema), survey)
  }
})

test_that("what the schema does not list is missing, and its label is gone", {
  survey <- stata_survey()["trust"]
  schema <- declare(column("trust", values = c("Low", "High"), nullable = TRUE, label = "Trust"))
  schema$format <- 2
  result <- calmly(release(survey, epsilon = 4, schema = schema))
  expect_match(result$notes, "plain missing", all = FALSE)
  expect_identical(attr(result$table$trust, "labels"), c(Low = 1, High = 2))
  expect_identical(attr(result$table$trust, "label"), "Trust")
  expect_true(all(is.na(haven::na_tag(result$table$trust))))
})

test_that("labels that were made from the data do not reach the release", {
  schema <- declare(column("job", values = c("clerk", "mayor", "nurse")))
  labels_of <- function(jobs) {
    made <- haven::labelled(scrambled(seq_along(jobs)), stats::setNames(seq_along(jobs), jobs))
    attributes(exactly(tibble::tibble(job = made), schema)$job)
  }
  expect_identical(labels_of(c("clerk", "nurse")), labels_of(c("clerk", "mayor", "nurse")))
  expect_identical(labels_of(c("clerk", "nurse"))$labels, c(clerk = 1, mayor = 2, nurse = 3))
})

test_that("a frame that haven read is drafted and released as its file is", {
  withr::local_dir(withr::local_tempdir())
  survey <- stata_survey()
  survey$plain <- scrambled(c(1, 2, haven::tagged_na("c")))
  haven::write_dta(survey, "in.dta")
  survey <- haven::read_dta("in.dta")
  draft <- calmly(schema(survey, keep = "wave"))
  settings <- function(toml) grep("^#", strsplit(toml, "\n")[[1]], value = TRUE, invert = TRUE)
  expect_identical(settings(draft), settings(calmly(schema("in.dta", keep = "wave"))))
  key <- local_key()
  declared <- declared_draft(survey, "in.toml", keep = "wave")
  from <- function(data, ...) calmly(release(data, epsilon = 4, schema = declared, key = key, ...))
  from("in.dta", output = "out.dta")
  result <- from(survey)
  written <- haven::zap_formats(haven::read_dta("out.dta"))
  expect_identical(haven::zap_formats(result$table), written)
  expect_identical(tags_of(result$table), tags_of(written))

  copy <- calmly(replicates(result$table, result$receipt, count = 1))[[1]]
  expect_identical(lapply(copy, attributes), lapply(result$table, attributes))
})

test_that("a tag that is no letter is a kind of missing, and never a number", {
  tag <- haven::tagged_na
  cells <- haven::labelled(scrambled(c(1, tag("1"), tag("2"), tag("a"))), c(Refused = tag("1")))
  survey <- tibble::tibble(x = cells, kept = cells)
  x <- column("x", values = c("0.1", "0.2", "1", "Refused"), codes = c(0.1, 0.2, 1, ".r"),
              nullable = TRUE)
  released <- exactly(survey, declare(x, column("kept", role = "keep")), shuffle = FALSE)
  expect_identical(is.na(released$x), is.na(cells))
  expect_identical(haven::na_tag(released$x) %in% "r", haven::na_tag(cells) %in% "1")
  expect_identical(haven::na_tag(released$kept), sub("2", NA, haven::na_tag(cells)))
  expect_identical(haven::na_tag(attr(released$kept, "labels")), "1")
})

test_that("the LO of SPSS 21, which haven reads as NA, is below every code", {
  hours <- haven::labelled_spss(scrambled(c(7, -9)), na_range = c(-99, -1))
  attr(hours, "na_range")[1] <- NA
  schema <- declare(column("x", type = "integer", bins = 7:8, nullable = TRUE))
  expect_identical(sum(is.na(exactly(tibble::tibble(x = hours), schema)$x)), 300L)
})
