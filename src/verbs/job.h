#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "input/linked/linked_tables.h"
#include "privacy/random/key_file.h"
#include "privacy/random/keying.h"
#include "schema/linked/linked_schema.h"
#include "steps/collect/collect.h"
#include "steps/fit/fitted_model.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/plan_io.h"
#include "steps/publish/publish.h"
#include "twofold/options.h"
#include "verbs/run.h"

namespace twofold {

/// A Request being run. It gives a verb its options as the library's types, and its inputs wherever
/// they are.
class Job : public Request {
 public:
  Job(const Request& request, Context& context) : Request(request), context_(context) {}

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Monitor& monitor() const { return context_.monitor; }

  // Groups of options.

  [[nodiscard]] Budget budget() const;
  [[nodiscard]] Roles roles() const;
  /// What the flags say of the unit.
  [[nodiscard]] Unit unit() const;
  [[nodiscard]] ReadOptions reading() const;
  [[nodiscard]] WriteOptions writing() const;
  [[nodiscard]] size_t threads() const;
  [[nodiscard]] CollectOptions collect_options() const { return {On("skip-invalid"), threads()}; }
  [[nodiscard]] bool shuffle() const { return Get<bool>("shuffle").value_or(true); }
  [[nodiscard]] Keying keying() const;
  /// Null without a "key".
  [[nodiscard]] const StoredKey* key() const;

  // Inputs. Messages call a table in memory `what`.

  [[nodiscard]] std::optional<Schema> schema() const;
  [[nodiscard]] std::optional<LinkedSchema> linked_schema() const;
  [[nodiscard]] std::shared_ptr<const Plan> plan(Claims claims = Claims::kVerify) const;
  /// The same for a step of a collection, which refuses a curator's plan.
  [[nodiscard]] std::shared_ptr<const Plan> plan_to_collect() const;
  /// Whether the plan that was read has the key kGroupedByDefault.
  [[nodiscard]] bool plan_is_grouped_by_default() const { return plan_is_grouped_by_default_; }
  [[nodiscard]] Tally tally() const;
  [[nodiscard]] FittedModel model() const;
  [[nodiscard]] Json statistics() const;
  [[nodiscard]] ReportSources reports() const;
  /// The "receipt", or else the one beside the table that an option names, and what to call it.
  [[nodiscard]] std::optional<std::pair<Json, std::string>> ReceiptOf(std::string_view table) const;
  /// Whether an option holds linked tables. Options that do not suit the answer are usage errors.
  [[nodiscard]] bool IsLinked(std::string_view name) const;
  /// See FileSource for `destination`.
  [[nodiscard]] TableSource Table(std::string_view name, std::string what,
                                  const ReadOptions& reading,
                                  const std::filesystem::path& destination = {}) const;
  [[nodiscard]] LinkedInput LinkedTables(std::string_view name, std::string what,
                                         const ReadOptions& reading,
                                         const std::filesystem::path& destination = {}) const;
  /// Every file that the request reads.
  [[nodiscard]] std::vector<std::filesystem::path> input_files() const;
  /// Whether the user can follow `remedy` in this job. Verbs share their readers, which advise
  /// options that some verbs lack.
  [[nodiscard]] bool CanFollow(const Phrase& remedy) const;

 private:
  [[nodiscard]] TableSource FrameSource(ArrowTable table, std::string what,
                                        const ReadOptions& reading) const;

  Context& context_;
  mutable std::optional<StoredKey> key_;
  mutable bool reads_linked_ = false;
  mutable bool plan_is_grouped_by_default_ = false;
};

}  // namespace twofold
