#include "verbs/workbench/given.h"

#include "files/small_file.h"
#include "schema/schema_node.h"

namespace twofold {

TomlEditor GivenSchema(const Job& job) {
  if (const auto path = job.Path("schema")) return {ReadSmallFile(*path, kMaxSchemaBytes), *path};
  if (!job.Text("schema")) FailUsage("{} must be TOML here.", Option("schema"));
  return {*job.Text("schema"), Schema().source};
}

Json GivenJson(const Job& job, std::string_view option) {
  const std::optional<Bytes> bytes = job.Get<Bytes>(option);
  if (!bytes) FailUsage("the request must hold {} as JSON.", Option(option));
  return ParseJson(bytes->data, fmt::format("the {}", option));
}

}  // namespace twofold
