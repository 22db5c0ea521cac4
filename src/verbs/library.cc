#include "base/names.h"
#include "twofold/release.h"
#include "verbs/run.h"

namespace twofold {

ReleaseResult Release(const std::filesystem::path& input, const std::filesystem::path& output,
                      const ReleaseOptions& options, Monitor& monitor) {
  Request request(VerbNamed("release"));
  const auto set = [&]<typename T>(std::string_view name, const std::optional<T>& value) {
    if (!value) return;
    if constexpr (std::is_enum_v<T>) {
      request.Set(name, std::string(Name(*value)));
    } else if constexpr (std::is_same_v<T, char>) {
      request.Set(name, std::string(1, *value));
    } else {
      request.Set(name, *value);
    }
  };
  request.Set("data", input);
  request.Set("output", output);
  request.Set("method", std::string(Name(options.budget.method)));
  request.Set("trust", std::string(Name(options.budget.trust)));
  request.Set("keep", options.roles.keep);
  request.Set("drop", options.roles.drop);
  request.Set("protect", options.roles.protect);
  request.Set("per-person", options.grouping.per_person);
  request.Set("shuffle", options.shuffle);
  request.Set("rows-are-people", options.rows_are_people);
  request.Set("excel", options.writing.excel);
  request.Set("raw-text", options.writing.raw_text);
  request.Set("force", options.writing.force);
  set("epsilon", options.budget.epsilon);
  set("column-epsilon", options.budget.column_epsilon);
  set("split", options.budget.split);
  set("delta", options.budget.delta);
  if (const auto most = options.budget.question_columns)
    request.Set("question-columns", std::to_string(*most));
  set("schema", options.schema);
  set("rest", options.roles.rest);
  set("delimiter", options.reading.delimiter);
  set("encoding", options.reading.encoding);
  set("header", options.reading.header);
  set("skip-rows", options.reading.skip_rows);
  set("sheet", options.reading.sheet);
  set("decimal", options.reading.decimal);
  set("date-order", options.reading.date_order);
  set("output-delimiter", options.writing.delimiter);
  set("receipt", options.receipt);
  set("schema-out", options.schema_out);
  set("tally", options.tally);
  set("html", options.html);
  set("key", options.key);
  set("ledger", options.ledger);
  set("cap", options.cap);
  set("id", options.id);
  set("threads", options.threads);
  set("unit", options.unit);
  if (const auto& person = options.grouping.person) request.Set("person", std::vector{*person});
  set("max-rows", options.grouping.max_rows);

  Context context{monitor};
  const Result result = Run(request, context);
  return {FormatJson(*result.receipt), Worded(result.summary + result.closing)};
}

}  // namespace twofold
