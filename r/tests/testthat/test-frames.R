test_that("a protected column has the type and the levels of its schema", {
  people <- data.frame(
    job = scrambled(factor(c("b", "a", NA))),
    grade = scrambled(ordered(c(3, 1, 2, 2), levels = 3:1)),
    area = scrambled(factor(c(10, 2, 2, 2, 2))),
    children = scrambled(c(0, 1, 2, 0, 0, 1)),
    owner = scrambled(c(TRUE, FALSE, NA, TRUE, TRUE, FALSE, TRUE)),
    age = scrambled(c(20:27, NA)),
    seen = scrambled(as.Date("2020-01-01") + 0:9),
    left = scrambled(as.POSIXct("2020-01-01 12:00", tz = "UTC") + 86400 * 0:10)
  )
  days <- as.character(as.Date("2020-01-01") + 0:11)
  released <- exactly(people, declare(
    column("job", values = c("c", "b", "a"), nullable = TRUE),
    column("grade", values = c("3", "2", "1")),
    column("area", values = c("2", "10")),
    column("children", values = c("0", "1", "2")),
    column("owner", values = c("true", "false"), nullable = TRUE),
    column("age", type = "integer", bins = 20:28, nullable = TRUE),
    column("seen", type = "date", bins = days),
    column("left", type = "date", bins = days)
  ))
  people$job <- factor(people$job, c("c", "b", "a"))
  people$children <- as.integer(people$children)
  people$left <- as.Date(people$left)
  expect_identical(released, people)
})

test_that("a kept column comes back as it was, also where rows move", {
  people <- tibble::tibble(
    row = 1:600,
    smoker = smokers()$smoker,
    site = scrambled(factor(c("z", "y", NA))),
    wave = scrambled(ordered(c(10, 9))),
    word = scrambled(c("007", "", "\u017e")),
    flag = scrambled(c(TRUE, NA, FALSE)),
    size = scrambled(c(0.1 + 0.2, -Inf, NA, 3)),
    whole = scrambled(c(1, 2)),
    long = scrambled(bit64::as.integer64(c("9007199254740993", NA, "1"))),
    day = scrambled(as.Date(c("1900-02-28", NA))),
    time = scrambled(as.POSIXct(c("2021-10-31 02:30:00.25", NA), tz = "Europe/Prague")),
    wait = scrambled(as.difftime(c(1.5, -2, NA), units = "hours")),
    clock = scrambled(hms::hms(c(30, 4000)))
  )
  attr(people$size, "label") <- "How large?"
  kept <- setdiff(names(people), "smoker")
  schema <- list(columns = c(smoker_columns[2], lapply(kept, column, role = "keep")))
  expect_identical(exactly(people, schema)[kept], people[kept])
  moved <- exactly(people, schema, shuffle = TRUE)
  expect_identical(moved[order(moved$row), kept], people[kept])
})

test_that("each text is read in its own encoding, in any locale", {
  utf8 <- "caf\u00e9"
  unmarked <- rawToChar(charToRaw(utf8))
  people <- data.frame(x = scrambled(c(utf8, iconv(utf8, "UTF-8", "latin1"), unmarked)))
  people$y <- factor(iconv(scrambled(c(utf8, "tea")), "UTF-8", "latin1"))
  names(people)[1] <- iconv(utf8, "UTF-8", "latin1")
  schema <- declare(column(utf8, values = c(utf8, "tea")), column("y", role = "keep"))
  for (locale in c(Sys.getlocale("LC_CTYPE"), "C")) {
    released <- withr::with_locale(c(LC_CTYPE = locale), exactly(people, schema))
    expect_identical(released[[utf8]], factor(rep(utf8, 600), c(utf8, "tea")))
    expect_identical(released$y, people$y)
  }
})

test_that("a column that cannot be read is named, and its cells are not", {
  wrong <- list(
    I(as.list(rep("secret", 600))), matrix("secret", 600, 2), smokers(), rep(1i, 600),
    rep("secret\xff", 600), .Date(rep(Inf, 600)),
    structure(rep(2L, 600), levels = "secret", class = "factor")
  )
  for (cells in wrong) {
    people <- smokers()
    people$odd <- cells
    schema <- list(columns = c(smoker_columns, list(column("odd", role = "keep"))))
    error <- expect_error(
      release(people, epsilon = 4, schema = schema), '"odd"', class = "twofold_input_error"
    )
    expect_false(grepl("secret", conditionMessage(error)))
  }
  expect_error(
    release(smokers(0), epsilon = 4, schema = smoker_schema), class = "twofold_input_error"
  )
})

test_that("a frame, its file and the program give one table under one key", {
  withr::local_dir(withr::local_tempdir())
  key <- local_key()
  people <- smokers(20000)
  utils::write.csv(people, "in.csv", row.names = FALSE)
  declared_draft(people, "in.toml")
  from <- function(data) calmly(release(data, epsilon = 2, schema = "in.toml", key = key))$table
  flags <- c("-o", "out.csv", "--schema", "in.toml", "--epsilon", 2, "--key", key)
  system2("twofold", c("release", "in.csv", flags), stderr = FALSE)
  expect_identical(from(people), utils::read.csv("out.csv", stringsAsFactors = TRUE))
  expect_identical(from("in.csv"), from(people))
})

test_that("linked frames come back linked, with new keys", {
  frames <- list(
    people = tibble::tibble(id = 1001:1600, smoker = smokers()$smoker),
    visits = data.frame(person = rep(1001:1600, scrambled(0:2)), kind = scrambled(c("a", "b")))
  )
  linked <- list(unit = "people", tables = list(
    list(name = "people", key = I("id"), columns = smoker_columns[2]),
    list(
      name = "visits", parent = list(table = "people", columns = I("person"), max_rows = 2),
      columns = list(column("kind", values = c("a", "b")))
    )
  ))
  result <- calmly(release(frames, epsilon = 0.2, schema = linked))
  expect_s3_class(result$table$people, "tbl_df")
  expect_true(all(result$table$visits$person %in% result$table$people$id))
  expect_false(any(result$table$people$id %in% frames$people$id))
  # The old keys are not public, and neither is their type.
  expect_type(result$table$people$id, "character")

  copies <- calmly(replicates(result$table, result$receipt, count = 2))
  visits <- function(t) table(merge(t$visits, t$people, by.x = "person", by.y = "id")$smoker)
  found <- calmly(interval(visits, result$table, copies))
  expect_identical(found$not_measured, list(c("people.smoker", "count(visits)")))
})
