#include "inspect/draft/draft_linked.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_column.h"
#include "inspect/draft/draft_tree.h"
#include "inspect/draft/find_links.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/prepare.h"
#include "inspect/draft/row_bound.h"
#include "inspect/draft/suggestions.h"
#include "schema/linked/settle.h"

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
        links_(FindLinks(input_, monitor)),
        tree_(GrowTree(links_, unit, input.source, monitor)) {}

  std::string Run(const Roles& roles, const DraftHints& hints, size_t threads) {
    const Names& missing = hints.missing;
    for (size_t b = 0; b < tree_.size(); ++b) ListColumns(b);
    const auto given = RolesByTable(roles, outline_);
    std::vector<const ColumnProfile*> columns;
    profiles_.reserve(tree_.size());
    for (size_t b = 0; b < tree_.size(); ++b) {
      const std::vector<Column>& listed = outline_.tables[b].schema.columns;
      std::vector<bool> wanted(listed.size());
      for (size_t c = 0; c < listed.size(); ++c)
        wanted[c] = given[b][c].value_or(listed[c].role) == Role::kProtect;
      const Names owner = b > 0 ? tree_[b].link->columns : Names();
      profiles_.push_back(ProfileTable(*Open(b), wanted, missing, owner, threads, monitor_));
      for (ColumnProfile& profile : profiles_.back().columns) {
        profile.min_count = hints.min_count;
        columns.push_back(&profile);
      }
    }
    if (profiles_[0].rows == 0) FailInput("{}: the table has no rows.", profiles_[0].info.source);
    missing_ = ChooseMissing(columns, missing);
    AddBlankReferences();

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
  void AddBlankReferences() {
    for (size_t b = 0; b < tree_.size(); ++b) {
      const std::vector<Column>& columns = outline_.tables[b].schema.columns;
      for (size_t c = 0; c < columns.size(); ++c) {
        if (ReferenceOf(b, columns[c].name) == nullptr) continue;
        for (const auto& [blank, rows] : profiles_[b].columns[c].blanks) {
          if (MissingSpellings(missing_, '.').Has(blank)) continue;
          if (missing_.empty()) missing_.emplace_back();
          missing_.push_back(blank);
        }
      }
    }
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
    const bool everybody = !counts.empty() && counts.size() == profiles_[tree_[b].parent].rows;
    return fmt::format(
        "# How many rows a parent has in the release. One who has more counts as having max_rows.\n"
        "parent = {{ table = {}, columns = {}, min_rows = {}, max_rows = {} }}\n",
        Quoted(link.parent), InlineList(link.columns), everybody ? 1 : 0, RoundRowBound(counts));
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
    if (!IsPrivate(key.parent)) {
      column.nullable = !profiles_[b].columns[c].blanks.empty();
      return fmt::format("Dropped unless {} is marked public.", Quoted(key.parent));
    }
    if (IsAboveParent(tree_, b, key.parent))
      return "It gets the fresh key of the row's own ancestor.";
    if (column.role == Role::kDrop) return "";
    monitor_.Warn(
        fmt::format("column {} points to {}, and so can tie two people together. `release` refuses "
                    "it until it is dropped.",
                    Quoted(outline_.NameOf(b, c)), Quoted(key.parent)));
    return "This can tie two people together, so it is refused until it has role = \"drop\".";
  }

  [[nodiscard]] std::string RenderPrivate(size_t b,
                                          const std::vector<std::optional<Role>>& given) const {
    const PrivateTable& table = outline_.tables[b];
    Draft draft{.schema = {.missing = missing_}};
    std::vector<const ColumnProfile*> profiles;
    for (size_t c = 0; c < given.size(); ++c) {
      if (table.Joins(c)) continue;
      profiles.push_back(&profiles_[b].columns[c]);
      Column& column = draft.schema.columns.emplace_back(
          Column{table.schema.columns[c].name, given[c].value_or(Role::kProtect)});
      if (const ForeignKey* key = ReferenceOf(b, column.name)) {
        draft.remarks.push_back(DraftReference(b, c, *key, column));
      } else if (profiles_[b].rows == 0) {
        column.role = Role::kDrop;
        draft.remarks.emplace_back("Dropped, because the table has no rows to take values from.");
      } else {
        draft.remarks.push_back(DraftColumn(profiles_[b], c, missing_, given[c], column, monitor_));
      }
    }
    AddSuggestions(profiles, profiles_[b].info.notation, draft, monitor_);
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
  std::vector<TableProfile> profiles_;
  Names missing_;
};

}  // namespace

std::string DraftLinkedSchema(const LinkedInput& input, const std::optional<std::string>& unit,
                              const Roles& roles, const DraftHints& hints, size_t threads,
                              Monitor& monitor) {
  return LinkedDrafter(input, unit, monitor).Run(roles, hints, threads);
}

}  // namespace twofold
