#include "verbs/declared.h"

namespace twofold {

void RequireDeclared(const Schema* schema, const Job& job) {
  if (IsDeclared(schema)) return;
  const std::string cause =
      schema == nullptr
          ? "there is no schema, and lists of values that are read from the data would show that "
            "somebody has a rare value."
          : fmt::format(
                "{} is not declared: its lists of values were read from the data, and may show "
                "that somebody has a rare value.",
                schema->source);
  const Phrase declare =
      schema == nullptr
          ? Say("Draft a schema with `twofold schema`, review it, set `domains = \"declared\"` in "
                "it, and pass it with {}.",
                Option("schema"))
          : "Review it, and then set `domains = \"declared\"` in it.";
  const bool finds = job.verb().name == "release" && job.budget().trust == Trust::kCurator;
  const Phrase curator =
      finds && schema != nullptr
          ? Say("Or leave {} out, and the curator finds the values privately.", Option("schema"))
      : finds ? "A curator can find the values of linked tables privately, but needs a schema of "
                "their keys, with `rest = \"protect\"`."
              : Say("Or use {} curator with {}, which finds the values privately.", Option("trust"),
                    Command("twofold release"));
  FailUsage("{}\n{} {}{}", cause, declare, curator,
            job.Has("key") ? "\nEither makes a new plan, so the key cannot repeat a release that "
                             "had no declared schema."
                           : "");
}

}  // namespace twofold
