#include "schema/linked/linked_schema.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "schema/code_sets.h"
#include "schema/row_rules.h"
#include "schema/schema_reader.h"
#include "schema/unit.h"

namespace twofold {
namespace {

constexpr auto kMostRows = static_cast<int64_t>(kMostRowsPerUnit);

/// One of [[tables]], before its place in the tree is known.
struct Entry {
  SchemaNode node;
  bool is_public = false;
  std::optional<size_t> parent;
};

std::vector<std::string> ReadNames(const SchemaNode& node) {
  std::vector<std::string> names;
  for (const SchemaNode& item : node.OneOrMore()) {
    const std::string name = item.String();
    if (FindName(name, names)) item.Fail(Say("{} is in this list twice.", Quoted(name)));
    names.push_back(name);
  }
  if (names.empty()) node.Fail("this list needs at least one column.");
  return names;
}

size_t ReadTableName(const SchemaNode& node, const std::vector<std::string>& names) {
  const std::string name = node.String();
  if (const std::optional<size_t> index = FindName(name, names)) return *index;
  node.Fail(Say("there is no table {} in [[tables]].{}", Quoted(name), Suggest(name, names)));
}

Entry ReadEntry(const SchemaNode& node, const std::vector<std::string>& names) {
  node.AllowKeys({"name", "key", "parent", "public", "columns", "forbid", "totals"});
  Entry entry{node};
  if (const auto is_public = node.Find("public")) entry.is_public = is_public->Boolean();
  const std::optional<SchemaNode> parent = node.Find("parent");
  if (entry.is_public && (parent || node.Find("columns") || node.Find("forbid"))) {
    node.Fail(
        "a public table is copied as it is, so it takes no `parent`, columns or rules.\n"
        "If it says anything about people, remove `public = true`.");
  }
  if (const auto totals = node.Find("totals"); totals && (parent || entry.is_public)) {
    totals->Fail(
        "totals count people, so only the unit has them.\nMove them, and the weight, to that "
        "table.");
  }
  if (!parent) return entry;
  if (parent->OneOrMore().size() > 1) {
    parent->Fail(
        "a row with two parents belongs to two people, and no one budget covers it.\n"
        "Keep one parent, and drop the columns that point to the other.");
  }
  parent->AllowKeys(
      {"table", "columns", "min_rows", "max_rows", "bins", "order_by", "first", "size"});
  entry.parent = ReadTableName(parent->Require("table"), names);
  return entry;
}

void RefuseCycle(const std::vector<Entry>& entries, size_t start) {
  std::optional<size_t> at = entries[start].parent;
  for (size_t steps = 0; at && steps < entries.size(); ++steps, at = entries[*at].parent) {
    if (at != start) continue;
    entries[start].node.Require("parent").Fail(
        Say("{}, so a person's rows have no end.\nRemove a `parent`, and drop its columns.",
            steps == 0 ? "this table is its own parent, a self-reference"
                       : "this table is its own ancestor, a cycle"));
  }
}

Column ReadCount(const SchemaNode& parent) {
  const std::optional<SchemaNode> least = parent.Find("min_rows");
  const int64_t min_rows = least ? least->Integer(0, kMostRows) : 0;
  const int64_t max_rows =
      parent.Require("max_rows").Integer(std::max<int64_t>(min_rows, 1), kMostRows);
  Column count = CountBins(min_rows, max_rows);
  const std::optional<SchemaNode> bins = parent.Find("bins");
  if (!bins) return count;
  count.bins.clear();
  for (const SchemaNode& edge : bins->Items()) count.bins.push_back(edge.Integer(0, kMostRows + 1));
  const std::vector<int64_t>& edges = count.bins;
  if (edges.size() < 2 || edges.front() != min_rows || edges.back() != max_rows + 1 ||
      std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end()) {
    bins->Fail(Say("`bins` must ascend from `min_rows`, {}, to one above `max_rows`, {}.", min_rows,
                   max_rows + 1));
  }
  if (edges[1] > 1 && min_rows == 0) bins->Fail("0 needs a bin of its own: begin with 0, 1.");
  if (count.present() > kMaxValues) bins->Fail("a count may have at most 10,000 bins.");
  return count;
}

/// Adds the columns of a key or a link after the `declared` ones, and returns their places.
std::vector<size_t> AddJoining(const SchemaNode& node, size_t declared, Schema& schema) {
  std::vector<size_t> places;
  for (const std::string& name : ReadNames(node)) {
    const auto same = [&](const Column& column) { return Folded(column.name) == Folded(name); };
    const size_t place = std::ranges::find_if(schema.columns, same) - schema.columns.begin();
    if (place < declared) {
      node.Fail(Say(
          "{} joins tables and gets fresh values, so it cannot be among [[tables.columns]] too.\n"
          "Remove it from one of them.",
          Quoted(name)));
    }
    if (place == schema.columns.size()) schema.columns.push_back({name, Role::kDrop});
    places.push_back(place);
  }
  return places;
}

void ReadParent(const SchemaNode& node, size_t parent, size_t declared, LinkedSchema& schema,
                PrivateTable& table) {
  const SchemaNode columns = node.Require("columns");
  const Link& link =
      table.links.emplace_back(Link{parent, AddJoining(columns, declared, table.schema)});
  const PrivateTable& above = schema.tables[parent];
  if (above.key.empty()) columns.Fail(Say("its parent {} needs a `key`.", Quoted(above.name)));
  if (link.columns.size() != above.key.size()) {
    columns.Fail(Say("the key of {} has {}, and this list must match it.", Quoted(above.name),
                     Counted(above.key.size(), "column")));
  }
  table.schema.owner = parent == 0 ? link.columns : std::vector<size_t>();
  table.count = ReadCount(node);
  ReadSequence(node, table.schema);
  if (const std::string& size = table.schema.sequence.size; !size.empty()) {
    table.size = AddSizeColumn(size, schema.tables[parent].schema);
    if (above.Joins(*table.size))
      node.Require("size").Fail("this column joins tables, so it cannot hold a size.");
  }
  const auto inherited = [&](size_t column) {
    return std::ranges::count(link.columns, column) > 0;
  };
  if (!table.key.empty() && table.max_rows() > 1 && std::ranges::all_of(table.key, inherited)) {
    node.Fail("its key is its parent's, so a parent has one row at most.\nSet `max_rows = 1`.");
  }
  size_t rows = table.max_rows();
  for (size_t t = parent; t != 0; t = schema.tables[t].parent())
    rows *= schema.tables[t].max_rows();
  if (rows > kMostRowsPerUnit) {
    node.Fail(Say("a person could have more than {} here.\nLower a `max_rows`.",
                  Counted(kMostRowsPerUnit, "row")));
  }
}

/// Adds an entry and its descendants, depth first, and marks them in `placed`.
void AddPrivate(const std::vector<Entry>& entries, size_t index, size_t parent,
                const Schema& settings, std::vector<bool>& placed, LinkedSchema& schema) {
  const SchemaNode& node = entries[index].node;
  PrivateTable table{.name = node.Require("name").String(), .schema = settings};
  ReadColumns(node, /*linked=*/true, table.schema);
  const size_t declared = table.schema.columns.size();
  if (const auto key = node.Find("key")) table.key = AddJoining(*key, declared, table.schema);
  const std::optional<SchemaNode> link = node.Find("parent");
  if (link) ReadParent(*link, parent, declared, schema, table);
  ReadRowRules(node, table.schema, link ? &schema.tables[parent].schema : nullptr);
  const size_t place = schema.tables.size();
  schema.tables.push_back(std::move(table));
  placed[index] = true;
  for (size_t child = 0; child < entries.size(); ++child) {
    if (entries[child].parent == index) AddPrivate(entries, child, place, settings, placed, schema);
  }
}

}  // namespace

bool PrivateTable::Joins(size_t column) const {
  return std::ranges::count(key, column) > 0 || std::ranges::any_of(links, [&](const Link& link) {
           return std::ranges::count(link.columns, column) > 0;
         });
}

std::optional<size_t> LinkedSchema::FindPublic(std::string_view name) const {
  for (size_t p = 0; p < public_tables.size(); ++p) {
    if (Folded(public_tables[p].name) == Folded(name)) return p;
  }
  return std::nullopt;
}

std::string LinkedSchema::NameOf(size_t table, size_t column) const {
  const std::string& name = tables[table].schema.columns[column].name;
  return one_file ? name : fmt::format("{}.{}", tables[table].name, name);
}

Column CountBins(size_t min_rows, size_t max_rows) {
  constexpr size_t kMostExact = 25;
  Column count{.type = ColumnType::kInteger};
  for (size_t edge = min_rows; edge <= max_rows;) {
    count.bins.push_back(static_cast<int64_t>(edge));
    edge += max_rows - min_rows < kMostExact ? 1 : std::max<size_t>((edge - min_rows) / 4, 1);
  }
  count.bins.push_back(static_cast<int64_t>(max_rows) + 1);
  return count;
}

std::vector<size_t> RanksOf(const Column& column) {
  std::vector<double> keys;
  for (size_t v = 0; v < column.present(); ++v) {
    if (const std::optional<NumberSpan> span = SpanOf(column, v)) keys.push_back(span->least);
  }
  std::vector<size_t> ranks(column.binned() ? column.bin_count() : column.present());
  std::iota(ranks.begin(), ranks.end(), 0);
  for (size_t v = 0; v < ranks.size() && keys.size() == ranks.size(); ++v)
    ranks[v] = std::ranges::count_if(keys, [&](double key) { return key < keys[v]; });
  return ranks;
}

size_t OrderedValues(const Column& column) {
  if (!column.binned()) return column.present();
  if (!column.bands.empty()) return column.bin_count();
  const auto width =
      static_cast<double>(column.bins.back()) - static_cast<double>(column.bins.front());
  return static_cast<size_t>(
      std::min(std::ceil(width / static_cast<double>(column.round_to)), 1e18));
}

bool IsLinkedSchema(std::string_view toml, const std::string& source) {
  const SchemaDocument document = ParseToml(toml, source);
  return DescribesTables(SchemaNode(document));
}

bool IsLinkedSchemaJson(const Json& json, const std::string& source) {
  const SchemaDocument document{source, json, {}};
  return DescribesTables(SchemaNode(document));
}

namespace {

LinkedSchema ReadLinkedSchema(const SchemaDocument& document) {
  const std::string& source = document.source;
  const SchemaNode root(document);
  if (!DescribesTables(root)) {
    root.Fail(
        Say("this schema describes one table, and linked tables need `unit` and "
            "[[tables]].\n{} drafts them, with {} TABLE.",
            Command("twofold schema"), Option("unit")));
  }
  if (const auto rules = root.Find("forbid")) {
    rules->Fail("a rule holds within one table.\nPut it below that table, as [[tables.forbid]].");
  }
  if (const auto totals = root.Find("totals")) {
    totals->Fail(
        "totals count the rows of the unit.\nPut them below that table, as [tables.totals].");
  }
  root.AllowKeys({"format", "title", "description", "language", "unit", "missing", "domains",
                  "focus", "reading", "tables", "rest", "discovery"});
  Schema settings{.source = source};
  ReadSettings(root, settings);

  constexpr size_t kMostTables = 1000;
  const std::vector<SchemaNode> items = root.Require("tables").Items();
  if (items.size() > kMostTables) root.Fail("a schema may have at most 1,000 tables.");
  std::vector<std::string> names;
  for (const SchemaNode& item : items) {
    const std::string name = item.Require("name").String();
    if (FindName(name, names)) item.Fail(Say("table {} is declared twice.", Quoted(name)));
    names.push_back(name);
  }
  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    entries.push_back(ReadEntry(items[i].InTable(names[i]), names));
  }
  for (size_t i = 0; i < entries.size(); ++i) RefuseCycle(entries, i);
  const size_t unit = ReadTableName(root.Require("unit"), names);
  if (entries[unit].is_public || entries[unit].parent) {
    entries[unit].node.Fail(
        "the unit holds the people, so it is not public and has no `parent`.\n"
        "A column that points to a public table takes `references`.");
  }

  LinkedSchema schema{.source = source};
  std::vector<bool> placed(entries.size());
  AddPrivate(entries, unit, 0, settings, placed, schema);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].is_public) {
      const std::optional<SchemaNode> key = entries[i].node.Find("key");
      schema.public_tables.push_back(
          {names[i], key ? ReadNames(*key) : std::vector<std::string>()});
    } else if (!placed[i]) {
      schema.left_out.push_back(names[i]);
    }
  }
  return schema;
}

}  // namespace

LinkedSchema ParseLinkedSchema(std::string_view toml, const std::string& source) {
  return ReadLinkedSchema(ParseToml(toml, source));
}

LinkedSchema LinkedSchemaFromJson(const Json& json, const std::string& source) {
  return ReadLinkedSchema({source, json, {}});
}

}  // namespace twofold
