#include "inspect/draft/draft_linked.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_tree.h"
#include "inspect/draft/find_links.h"
#include "inspect/draft/row_bound.h"
#include "inspect/draft/table_drafter.h"
#include "schema/linked/resolve.h"
#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

using Names = std::vector<std::string>;

std::string InlineList(Names names) {
  for (std::string& name : names) name = Quoted(name);
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string RenderHead(const std::string& name, const Names& key) {
  return fmt::format("[[tables]]\nname = {}\n{}", Quoted(name),
                     key.empty() ? "" : fmt::format("key = {}\n", InlineList(key)));
}

bool Lists(const Names& names, const std::string& name) {
  return FindName(name, names).has_value();
}

/// What was given or detected alike for every table.
ReadOptions SharedReading(const LinkedInput& input) {
  // The tables of a database are read in one way only.
  if (!input.declared.empty()) return {};
  std::optional<ReadOptions> shared;
  for (const auto& [name, source] : input.tables) {
    // An encoding may show only in the last rows, and a table in plain ASCII fits any.
    const std::unique_ptr<TableReader> reader = source.open(nullptr);
    for (CellBlock block; reader->Fetch(block);) continue;
    const ReadOptions own = Completed(source.flags, reader->info().detected);
    if (!shared) shared = own;
    if (!shared->encoding) shared->encoding = own.encoding;
    if (shared->delimiter != own.delimiter) shared->delimiter.reset();
    if (shared->decimal != own.decimal) shared->decimal.reset();
    if (shared->date_order != own.date_order) shared->date_order.reset();
  }
  return shared.value_or(ReadOptions());
}

class LinkedDrafter {
 public:
  LinkedDrafter(const LinkedInput& input, const std::optional<std::string>& unit, Monitor& monitor)
      : input_(Repeatable(input)),
        monitor_(monitor),
        links_(FindLinks(input_, unit, monitor)),
        tree_(GrowTree(links_, unit, input.source, monitor)) {}

  std::string Run(const Roles& roles, const DraftHints& hints, size_t threads) {
    min_count_ = hints.min_count;
    for (size_t b = 0; b < tree_.size(); ++b) ListColumns(b);
    const auto given = RolesByTable(roles, outline_);
    TableDrafter drafter(hints, threads, monitor_);
    for (size_t b = 0; b < tree_.size(); ++b) {
      const PrivateTable& table = outline_.tables[b];
      std::vector<TableDrafter::Task> tasks;
      for (size_t c = 0; c < given[b].size(); ++c) {
        const bool points =
            table.Joins(c) || ReferenceOf(b, table.schema.columns[c].name) != nullptr;
        tasks.push_back(TableDrafter::TaskFor(points ? Role::kDrop : given[b][c]));
      }
      const Census census = drafter.Add(input_.tables.at(table.name), Open(b), tasks,
                                        b > 0 ? tree_[b].link->columns : Names());
      if (b == 0 && census.rows == 0) FailInput(In(census.info.source), "the table has no rows.");
      rows_.push_back(census.rows);
    }
    drafts_ = drafter.Finish();
    missing_ = drafts_[0].schema.missing;
    for (size_t b = 0; b < tree_.size(); ++b) FindBlankReferences(b);

    std::string text = RenderSettings({.missing = missing_, .read_from_data = true});
    text += fmt::format(
        "# A person is a row of this table with all the rows below it, under one epsilon.\nunit = "
        "{}\n",
        Quoted(tree_[0].table->name));
    text += RenderReading(SharedReading(input_)) + RenderOthers();
    for (size_t b = 0; b < tree_.size(); ++b) text += RenderPrivate(b, given[b]);
    return text;
  }

 private:
  [[nodiscard]] std::unique_ptr<TableReader> Open(size_t b) const {
    return input_.tables.at(tree_[b].table->name).open(nullptr);
  }

  /// A table that nothing points to has no key if that would hold data, which fresh keys erase.
  [[nodiscard]] Names KeyOf(size_t b) const {
    const DatabaseTable& table = *tree_[b].table;
    const auto is_child = [&](const Branch& other) {
      return other.link != nullptr && other.parent == b;
    };
    const auto holds_data = [&](const std::string& name) {
      if (Lists(tree_[b].link->columns, name)) return false;
      return ReferenceOf(b, name) != nullptr ||
             (table.primary_key.size() > 1 && HintOf(name) < NameHint::kId);
    };
    const bool needless = b > 0 && std::ranges::none_of(tree_, is_child);
    return needless && std::ranges::any_of(table.primary_key, holds_data) ? Names()
                                                                          : table.primary_key;
  }

  [[nodiscard]] const ForeignKey* ReferenceOf(size_t b, const std::string& column) const {
    for (const ForeignKey& key : tree_[b].table->foreign_keys) {
      if (Lists(key.columns, column)) return &key;
    }
    return nullptr;
  }

  /// A reference has no list of its own, in which a further spelling of missing could be a value.
  void FindBlankReferences(size_t b) {
    const std::vector<Column>& columns = drafts_[b].schema.columns;
    std::vector<size_t> references;
    for (size_t c = 0; c < columns.size(); ++c) {
      if (ReferenceOf(b, columns[c].name) != nullptr) references.push_back(c);
    }
    const std::unique_ptr<TableReader> reader = Open(b);
    for (CellBlock block; !references.empty() && reader->Next(block);) {
      for (size_t row = 0; row < block.rows; ++row) {
        for (const size_t c : references)
          NoteBlank(Trim(block.at(row, c)), drafts_[b].schema.columns[c]);
      }
    }
  }

  void NoteBlank(std::string_view cell, Column& reference) {
    const bool declared = cell.empty() || std::ranges::count(missing_, cell) > 0;
    if (!declared && !IsBlank(cell)) return;
    reference.nullable = true;
    if (declared) return;
    if (missing_.empty()) missing_.emplace_back();
    missing_.emplace_back(cell);
  }

  /// Adds a table to `outline_`, with its columns in the input's order.
  void ListColumns(size_t b) {
    PrivateTable table{.name = tree_[b].table->name};
    const Names key = KeyOf(b);
    for (const std::string& name : DistinctNames(Open(b)->info())) {
      const bool joins = Lists(key, name) || (b > 0 && Lists(tree_[b].link->columns, name));
      if (joins) table.key.push_back(table.schema.columns.size());
      table.schema.columns.push_back({name, joins ? Role::kDrop : Role::kProtect});
    }
    outline_.tables.push_back(std::move(table));
  }

  [[nodiscard]] std::string RenderParent(size_t b) const {
    const ForeignKey& link = *tree_[b].link;
    const std::vector<uint64_t> counts =
        RowsOfEachKey(input_.tables.at(tree_[b].table->name), link.columns, missing_, monitor_);
    const bool everybody = !counts.empty() && counts.size() == rows_[tree_[b].parent];
    return fmt::format(
        "# How many rows a parent has in the release. One who has more counts as having max_rows.\n"
        "parent = {{ table = {}, columns = {}, min_rows = {}, max_rows = {} }}\n",
        Quoted(link.parent), InlineList(link.columns), everybody ? 1 : 0,
        RoundRowBound(counts, min_count_));
  }

  [[nodiscard]] bool IsPrivate(const std::string& name) const {
    return std::ranges::any_of(tree_,
                               [&](const Branch& branch) { return branch.table->name == name; });
  }

  std::string DraftReference(size_t b, size_t c, const ForeignKey& key, Column& column) const {
    if (key.columns.size() > 1) {
      column.role = Role::kDrop;
      return fmt::format("Dropped: with other columns it points to {}.", Quoted(key.parent));
    }
    column.references = key.parent;
    if (!IsPrivate(key.parent))
      return fmt::format("Dropped unless {} is marked public.", Quoted(key.parent));
    column.nullable = false;
    if (IsAboveParent(tree_, b, key.parent))
      return "It gets the fresh key of the row's own ancestor.";
    if (column.role == Role::kDrop) return "";
    Warn(monitor_,
         "column {} points to {}, and so can tie two people together. `release` refuses "
         "it until it is dropped.",
         Named(outline_.NameOf(b, c)), Quoted(key.parent));
    return "This can tie two people together, so it is refused until it has role = \"drop\".";
  }

  [[nodiscard]] std::string RenderPrivate(size_t b,
                                          const std::vector<std::optional<Role>>& given) const {
    const PrivateTable& table = outline_.tables[b];
    Draft draft{.schema = {.missing = missing_}};
    for (size_t c = 0; c < given.size(); ++c) {
      if (table.Joins(c)) continue;
      for (Suggestion suggestion : drafts_[b].suggestions) {
        if (std::exchange(suggestion.column, draft.remarks.size()) == c)
          draft.suggestions.push_back(std::move(suggestion));
      }
      Column& column = draft.schema.columns.emplace_back(drafts_[b].schema.columns[c]);
      std::string& remark = draft.remarks.emplace_back(drafts_[b].remarks[c]);
      if (given[c] == Role::kKeep) column.role = Role::kKeep;
      if (const ForeignKey* key = ReferenceOf(b, column.name)) {
        column.role = given[c].value_or(Role::kProtect);
        remark = DraftReference(b, c, *key, column);
      } else if (rows_[b] == 0) {
        column = {column.name, Role::kDrop};
        remark = "Dropped, because the table has no rows to take values from.";
      }
    }
    return "\n" + RenderHead(table.name, KeyOf(b)) + (b > 0 ? RenderParent(b) : "") +
           RenderColumns(draft, "tables.columns");
  }

  [[nodiscard]] std::string RenderOthers() const {
    std::string text;
    for (const DatabaseTable& table : links_) {
      if (!IsPrivate(table.name))
        text += "\n" + RenderHead(table.name, table.primary_key) + "# public = true\n";
    }
    if (text.empty()) return text;
    return "\n# The next tables are not below the unit, so they are left out. If one says nothing "
           "about any\n"
           "# person, mark it public: it is then copied as it is, and references to it are "
           "protected.\n" +
           text;
  }

  LinkedInput input_;
  Monitor& monitor_;
  std::vector<DatabaseTable> links_;
  std::vector<Branch> tree_;
  /// The names of the columns, for role flags. Its keys hold the links as well.
  LinkedSchema outline_{.source = "the private tables"};
  /// For each private table, with every column of its input.
  std::vector<Draft> drafts_;
  std::vector<uint64_t> rows_;
  size_t min_count_ = 1;
  Names missing_;
};

}  // namespace

std::string DraftLinkedSchema(const LinkedInput& input, const std::optional<std::string>& unit,
                              const Roles& roles, const DraftHints& hints, size_t threads,
                              Monitor& monitor) {
  return LinkedDrafter(input, unit, monitor).Run(roles, hints, threads);
}

}  // namespace twofold
