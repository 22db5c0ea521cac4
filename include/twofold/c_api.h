#pragma once

// The one entry point for other languages. It needs C99.

#include <stddef.h>

#include "twofold/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

/// From Arrow's C stream interface.
struct ArrowArrayStream;

/// The first four are the program's exit statuses.
enum twofold_status {
  TWOFOLD_OK = 0,
  TWOFOLD_SYSTEM_FAILURE = 1,
  TWOFOLD_USAGE_ERROR = 2,
  TWOFOLD_INPUT_ERROR = 3,
  TWOFOLD_INTERRUPTED = 4
};

enum twofold_event {
  /// `text` names a stage of long work. It comes when that begins, and then every 50 ms or so.
  TWOFOLD_PROGRESS = 0,
  /// Notes and warnings are computed from the original, and must not be published.
  TWOFOLD_NOTE = 1,
  TWOFOLD_WARNING = 2,
  /// `table` is the next stream of the result. Move it to keep it; otherwise it is released.
  TWOFOLD_TABLE = 3,
  /// The last event of a run that succeeded. `text` is its result.
  TWOFOLD_RESULT = 4,
  /// The last event of any other run. `text` is a message, which never shows a cell.
  TWOFOLD_ERROR = 5,
  /// Comes just before a note, a warning or an error. `text` is that message as JSON; see below.
  TWOFOLD_MESSAGE = 6,
  /// Comes just before progress. `text` is {"done": N, "total": N}, with 0 for an unknown total.
  TWOFOLD_AMOUNT = 7,
  /// "serve" is listening. `text` is a result, whose "text" is the address.
  TWOFOLD_READY = 8
};

/// Hears a run, on the thread that started it. `text` is UTF-8, and lasts until the listener
/// returns. To stop the run with nothing written, return other than 0 from progress, a note or a
/// warning. A listener must return: it may neither throw nor jump out.
typedef int (*twofold_listener)(void* context, enum twofold_event event, const char* text,
                                struct ArrowArrayStream* table);

/// Runs a verb. It takes over the `table_count` streams in `tables`, and reads and releases them on
/// the calling thread. Later versions may add events and keys, which a caller should ignore.
///
/// `request` is a JSON object:
///
///     {"verb": "release", "options": {"data": {"stream": 0}, "epsilon": 1, "max_rows": 3},
///      "on": " = TRUE", "off": " = FALSE"}
///
/// The verbs are the program's commands, and those below. Options are its arguments and flags,
/// with "_" for "-". Messages name them so, and put "on" or "off" after a switch. A file is its
/// path, which is {"path": [BYTE...]} if it is not UTF-8, or else:
///
///     a schema            {"toml": TEXT} or {"json": TEXT}
///     any other file      {"json": TEXT}, or {"bytes": PLACE IN `tables` of a stream of uint8}
///     reports             one such file, or a list of them
///     a table             {"stream": PLACE IN `tables`, "columns": [COLUMN...]}
///     linked tables       {"tables": {NAME: TABLE...}}
///
/// A COLUMN says what Arrow cannot, and is public, like a schema. All but its name is optional:
///
///     {"name": "trust", "label": "Do you trust it?", "category": false, "codes": "spss",
///      "labels": [["1", "Low"], ["99", "Refused"]], "missing": [["97", "99"]]}
///
/// "category" marks a dictionary that stays one even if its values are numbers. "codes" says that
/// the cells are codes, which are read as those of a labelled file: "stata" for numbers and tags
/// such as ".a", "spss" for numbers with "missing" ranges, or "text". They come back as text.
/// "unit" is what a duration was counted in. One in "days" can be read as a number of days.
///
/// The result has those of these keys that apply: "summary" and "closing", "figures" with their
/// "text", "failed" for an audit, and the "facts" of reports, such as their "rows". In the forms
/// above it may have a "schema", "sentences", "plan", "reports", "tally", "model", "receipt",
/// "table" and a list of "copies". The place of a stream is that among the TWOFOLD_TABLE events.
/// A table names its "unprotected" columns. One that was made from streams lists all its columns,
/// and says which are "kept". Copy nothing of the input to any other. Order a kept category by its
/// "levels", if it has any, and otherwise sort it.
///
/// A message has a "kind": "note", "warning", "usage", "input", "system" or "interrupted". Its
/// "place" has those of "file", "table", "line", "row", "column" and "column_number" that apply,
/// and "where" is the wording that goes before the cause. The "cause" and each of the "remedies"
/// are lists of text and of options, such as {"option": "header", "on": false}, and "options" lists
/// those options.
///
/// The verb "options" gives the kind of value that each option "of" a verb takes, and "forecast"
/// gives the errors that a "plan" will have for some "rows". Two more give intervals, and their
/// "statistics" are {"json": TEXT}:
///
///     "shuffles"   takes a "receipt". Its figures list the columns of the pairs that were not
///                  measured, as {"name": NAME, "moves": [{"table": NAME, "columns": [NAME...]}]}.
///     "interval"   takes "statistics", a "level" and any "receipt". The first is {"estimate":
///                  NUMBERS, "replicates": [NUMBERS...], "shuffled": {NAME: NUMBERS...}}, with the
///                  statistic after each of those shuffles. Its figures are "low", "high" and
///                  "not_measured". A number that is not finite is "inf", "-inf" or "nan".
///
/// Any other verb or option serves twofold's own front ends, and may change.
TWOFOLD_API enum twofold_status twofold_run(const char* request,
                                            struct ArrowArrayStream* const* tables,
                                            size_t table_count, twofold_listener listener,
                                            void* context);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif
