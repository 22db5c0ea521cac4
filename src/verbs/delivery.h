#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "language/language.h"
#include "output/ledger/ledger.h"
#include "output/public_page/example_code.h"
#include "output/public_page/table_counts.h"
#include "output/tables/output_set.h"
#include "verbs/job.h"

namespace twofold {

/// A Result being made, with the files that the job names for it. None of them may replace an input
/// of the job, and none appears before any ledger has been charged for it.
class Delivery : public Result {
 public:
  explicit Delivery(const Job& job) : job_(job) {}

  [[nodiscard]] OutputSet& outputs();
  /// Stages the file that an option names, or returns null if the option was not given.
  [[nodiscard]] StagedFile* Stage(std::string_view name, bool secret = false);
  /// Sets `file` to what `make` gives, and writes it to any "output", which is staged first.
  void Store(std::string_view kind, const std::function<std::string()>& make);
  /// Fills `frame`. Columns that came from a frame as codes are codes again.
  [[nodiscard]] TableSink Hold(Frame& frame) const;
  /// The "output" if there is one, and otherwise `table` or `tables`.
  [[nodiscard]] TableSink Sink();
  [[nodiscard]] LinkedSink Sinks();
  /// The "receipt", or else the place beside any "output".
  [[nodiscard]] std::optional<std::filesystem::path> receipt_path() const;
  /// What a summary calls the "output".
  [[nodiscard]] std::string output_name() const;

  /// Reads the sentences of any page in a schema's `language`. Call it before the long work, so
  /// that a wrong file stops the run at once.
  void ChooseLanguage(std::string_view tag);

  /// Locks any ledger, and refuses a release whose ε, from `least` to `most`, would pass its cap.
  /// Call it before anything is staged or read.
  void Admit(double least, double most);
  /// Enters the "output", once it is whole, in any ledger, and says so in the summary.
  void Charge(const Plan& plan, std::string noise);
  /// Sums a release up, charges for it, and writes its receipt and page where they were staged.
  void Finish(Released& released, StagedFile* receipt_file, StagedFile* page);
  /// Shows the figures, writes any ledger, and then lets the outputs appear.
  void Commit();

 private:
  /// The SHA-256 of the "output", which must be whole. Empty without one.
  [[nodiscard]] std::string Checksum();
  /// Counts the cells that go to `sink`, if there is a page to show them.
  [[nodiscard]] TableSink Counting(std::string prefix, TableSink sink);
  [[nodiscard]] PublishedFiles published_files() const;

  const Job& job_;
  std::optional<Language> language_;
  TableCounts counts_;
  std::optional<Ledger> ledger_;
  std::optional<OutputSet> outputs_;
  std::string checksum_;
  /// The files that it covers, if the "output" is a folder.
  std::vector<std::string> parts_;
};

}  // namespace twofold
