#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "output/ledger/locked_file.h"

namespace twofold {

/// One release, as a ledger records it. What is not known is empty.
struct Spending {
  std::string title;
  std::string output;
  std::string sha256;
  std::string trust;
  /// What one ε covers.
  std::string unit;
  double epsilon = 0;
  double delta = 0;
  /// With a key: a name for it, and one for the noise that it gave. Neither tells anything of it.
  std::string key;
  std::string noise;
  /// Whether the key repeated each person's report by their id.
  bool by_id = false;
  /// The names of the columns that it protected, and of those that it published as they are.
  std::vector<std::string> protected_columns;
  std::vector<std::string> kept_columns;
};

/// The account of all releases of the same people. It is locked for as long as this exists.
class Ledger {
 public:
  /// `cap` replaces the one that the file remembers, whatever becomes of the run.
  Ledger(const std::filesystem::path& path, std::optional<double> cap, Monitor& monitor);

  /// Refuses a release whose ε, from `least` to `most`, would pass the cap. One that could be a
  /// repeat under the same `key` is let through, since only its input can tell.
  void Admit(double least, double most, const std::string& key) const;

  /// Adds a release in memory, or refuses it: for its ε, or because it keeps a column that another
  /// protects, or the reverse. One with the noise of an earlier one costs nothing.
  void Add(const Spending& spending);

  /// Its `epsilon_total` and `delta_total`, and a line on them for the operator.
  [[nodiscard]] Json Totals() const;
  [[nodiscard]] std::string Summary() const;

  /// Puts what was added on the disk, and takes it back.
  void Write() { file_.Replace(FormatJson(json_)); }
  void Retract() { file_.Replace(before_); }

 private:
  void RefuseOverCap(double epsilon) const;
  void RefuseChangedRoles(const Spending& spending) const;

  std::string name_;
  LockedFile file_;
  std::string before_;
  Json json_;
};

/// A stored ledger with its sums worked out again. It needs no lock.
[[nodiscard]] Json ReadLedger(const std::filesystem::path& path);

/// What a ledger has `spent` in how many `releases`, its `cap` and what is `left` of that, the sum
/// `after` a further `epsilon`, and whether that `fits`. A ledger that does not exist is empty.
[[nodiscard]] Json LedgerBalance(const std::filesystem::path& path, double epsilon);

/// A stored ledger as a table for people.
[[nodiscard]] std::string LedgerText(const Json& ledger);

}  // namespace twofold
