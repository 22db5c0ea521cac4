days <- declare(column("x", type = "date", bins = c("2024-02-29", "2024-03-01", "2024-03-02")))

test_that("a time has the day of its own zone, or else of the session's", {
  withr::local_timezone("Asia/Tokyo")
  for (zone in c("Europe/Berlin", "")) {
    people <- data.frame(x = rep(as.POSIXct("2024-03-01", tz = zone), 50))
    expect_identical(unique(exactly(people, days)$x), as.Date("2024-03-01"))
  }
})

test_that("both halves of the hour that clocks repeat come back", {
  people <- smokers()
  people$x <- scrambled(.POSIXct(1729989000 + c(0, 3600), "Europe/Berlin"))
  expect_identical(unique(format(people$x, "%H:%M")), "02:30")
  schema <- list(columns = c(smoker_columns, list(column("x", role = "keep"))))
  expect_identical(sort(exactly(people, schema)$x), sort(people$x))
})

test_that("a difference of dates is a number of days, and no other unit passes for one", {
  people <- data.frame(x = as.Date("2024-03-01") + scrambled(c(-1, 3)) - as.Date("2024-03-01"))
  schema <- declare(column("x", type = "integer", bins = c(-1, 0, 3, 4)))
  expect_identical(sort(exactly(people, schema)$x), rep(c(-1L, 3L), each = 300))
  expect_match(calmly(schema(people)), 'values = ["-1", "3"]', fixed = TRUE)
  units(people$x) <- "hours"
  expect_error(exactly(people, schema), "Convert them to numbers", class = "twofold_input_error")
})

test_that("a replicate's durations may be negative, or longer than a day", {
  hours <- as.difftime(c(26.5, -0.5, NA), units = "hours")
  expect_identical(twofold:::converted(c("26:30:00", "-00:30", NA), hours), hours)
})
