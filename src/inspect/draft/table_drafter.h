#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "boundary/discovery/census.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/row_sample.h"
#include "steps/domains/findings.h"

namespace twofold {

/// Drafts the columns of one table, or of several that share their spellings of missing. It runs
/// the code with which a curator finds values and bins, on exact counts.
class TableDrafter {
 public:
  TableDrafter(const DraftHints& hints, size_t threads, Monitor& monitor);

  /// What to do with each of a table's columns, by position.
  enum class Task {
    kNothing,
    kDraft,
    kDraftChosen,  ///< A flag asked to protect it, so its name is no reason to drop it.
    kCheckKept,    ///< It is kept although nobody named it, so warn if a draft would drop it.
  };

  /// For a column that the flags give this role, or none.
  [[nodiscard]] static Task TaskFor(std::optional<Role> given) {
    if (!given) return Task::kDraft;
    return given == Role::kProtect ? Task::kDraftChosen : Task::kNothing;
  }

  /// Reads a table through `reader`, which `source` has just opened. If `owner` names the columns
  /// that say whose a row is, a cell counts once for each person.
  Census Add(const TableSource& source, std::unique_ptr<TableReader> reader,
             const std::vector<Task>& tasks, const std::vector<std::string>& owner);

  /// One for each table, with all its columns in their order. Those without a task are only named.
  [[nodiscard]] std::vector<Draft> Finish();

 private:
  struct Table {
    TableInfo info;
    std::vector<Task> tasks;
    RowSample sample;
    /// The order that the table declares for each column's values.
    std::vector<std::vector<std::string>> orders;
  };

  const DraftHints& hints_;
  size_t threads_;
  Monitor& monitor_;
  std::deque<Table> tables_;
  /// Of every column with a task.
  std::vector<OpenColumn> open_;
  std::vector<ColumnCensus> census_;
};

}  // namespace twofold
