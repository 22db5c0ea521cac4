#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/names.h"
#include "input/linked/linked_tables.h"
#include "output/ledger/ledger.h"
#include "output/tables/output_set.h"
#include "privacy/random/key_file.h"
#include "privacy/random/keying.h"
#include "schema/linked/linked_schema.h"
#include "steps/collect/collect.h"
#include "steps/fit/model.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/plan_io.h"
#include "steps/publish/publish.h"
#include "twofold/grouping.h"
#include "twofold/options.h"
#include "verbs/run.h"

namespace twofold {

/// A Request being run. It gives a verb its options as the library's types, and its inputs and
/// outputs wherever they are.
class Job : public Request {
 public:
  Job(const Request& request, Context& context) : Request(request), context_(context) {}

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Monitor& monitor() const { return context_.monitor; }

  // Groups of options.

  [[nodiscard]] Budget budget() const;
  [[nodiscard]] Roles roles() const;
  [[nodiscard]] Grouping grouping() const;
  [[nodiscard]] ReadOptions reading() const;
  [[nodiscard]] size_t threads() const;
  [[nodiscard]] Intake intake() const { return {On("skip-invalid"), threads()}; }
  [[nodiscard]] Keying keying() const;

  // Inputs. Messages call a table in memory `what`.

  [[nodiscard]] std::optional<Schema> schema() const;
  [[nodiscard]] std::optional<LinkedSchema> linked_schema() const;
  [[nodiscard]] std::shared_ptr<const Plan> plan(Claims claims = Claims::kVerify) const;
  /// The same for a step of a collection, which refuses a curator's plan.
  [[nodiscard]] std::shared_ptr<const Plan> plan_to_collect() const;
  [[nodiscard]] Tally tally() const;
  [[nodiscard]] Model model() const;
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
  [[nodiscard]] LinkedInput Tables(std::string_view name, std::string what,
                                   const ReadOptions& reading,
                                   const std::filesystem::path& destination = {}) const;
  /// Whether Tables was called.
  [[nodiscard]] bool reads_linked() const { return reads_linked_; }

  // Outputs, which Run commits. None may replace an input of the request.

  [[nodiscard]] OutputSet& outputs();
  /// Stages the file that an option names, or returns null if the option was not given.
  [[nodiscard]] StagedFile* Stage(std::string_view name, bool secret = false);
  /// Returns what `make` gives, and writes it to any "output", which is staged first.
  [[nodiscard]] std::string Store(const std::function<std::string()>& make);
  /// Fills `frame`. Columns that came from a frame as codes are codes again.
  [[nodiscard]] TableSink Hold(Frame& frame) const;
  /// The "output" if there is one, and otherwise `result`.
  [[nodiscard]] TableSink Sink(Result& result);
  [[nodiscard]] LinkedSink Sinks(Result& result);
  /// The "receipt", or else the place beside any "output".
  [[nodiscard]] std::optional<std::filesystem::path> receipt_path() const;
  /// Charges any ledger, puts a table's receipt in `result` and in any `file`, writes any `page`,
  /// and sums the release up.
  void Finish(Released& released, StagedFile* file, StagedFile* page, Result& result);
  /// What a summary calls the "output".
  [[nodiscard]] std::string output_name() const;
  /// The SHA-256 of the "output", once it is whole. Empty without one.
  [[nodiscard]] std::string Checksum();
  /// Shows the figures, writes any ledger, and then lets the outputs appear.
  void Commit(const Result& result);

  // The "ledger". Without one these do nothing.

  /// Locks it, and refuses a release whose ε, from `least` to `most`, would pass its cap. Call it
  /// before anything is staged or read.
  void Admit(double least, double most);
  /// Enters a release, to be written by Commit, and returns a line for the summary.
  [[nodiscard]] std::string Charge(const Plan& plan, std::string sha256, std::string noise);

 private:
  [[nodiscard]] TableSource FrameSource(ArrowTable table, std::string what,
                                        const ReadOptions& reading) const;
  [[nodiscard]] std::string key_name() const;
  [[nodiscard]] WriteOptions writing() const;
  [[nodiscard]] size_t question_columns() const;
  [[nodiscard]] const StoredKey* key() const;

  Context& context_;
  std::optional<Ledger> ledger_;
  std::optional<OutputSet> outputs_;
  mutable std::optional<StoredKey> key_;
  mutable bool reads_linked_ = false;
};

/// The lines of a summary that say what a plan spends, and what it sends unprotected.
[[nodiscard]] std::string DescribePlan(const Plan& plan);

[[nodiscard]] ReportFacts FactsOf(const Plan& plan, uint64_t rows);

}  // namespace twofold
