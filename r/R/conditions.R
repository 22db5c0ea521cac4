# No condition shows a cell. None has a call either, since `do.call` puts whole tables into one.

# `data` is the library's message, which says where the error is and which options it names.
fail <- function(kind, ..., data = NULL) {
  stop(errorCondition(
    paste0(...),
    place = as.list(data$place), options = as.character(data$options),
    class = c(paste0("twofold_", kind), "twofold_error")
  ))
}

fail_usage <- function(...) fail("usage_error", ...)

fail_input <- function(...) fail("input_error", ...)

# R's own error for a missing argument has the call.
require_arguments <- function(...) {
  for (name in c(...)) {
    absent <- eval(call("missing", as.name(name)), parent.frame())
    if (absent) fail_usage("`", name, "` is required.")
  }
}

warn <- function(text) warning(warningCondition(text, class = "twofold_privacy_warning"))

note <- function(text) {
  message(structure(
    list(message = paste0("note: ", text, "\n"), call = NULL),
    class = c("twofold_note", "message", "condition")
  ))
}
