#include "schema/schema_reader.h"

#include <unordered_set>

#include "base/message.h"
#include "base/names.h"
#include "base/text.h"
#include "schema/coding.h"
#include "schema/column_reader.h"
#include "schema/structure_reader.h"

namespace twofold {
namespace {

char ReadDelimiter(const SchemaNode& node) {
  const std::string text = node.String();
  if (text == "tab") return '\t';
  if (text.size() != 1 || text.find_first_of(std::string_view("\"\r\n\0", 4)) == 0) {
    node.Fail("`delimiter` takes one ASCII character other than a quote or a line end.");
  }
  return text[0];
}

ReadOptions ReadReading(const SchemaNode& node) {
  node.AllowKeys({"encoding", "delimiter", "decimal", "date_order", "skip_rows", "sheet"});
  ReadOptions reading;
  if (const auto encoding = node.Find("encoding")) reading.encoding = encoding->String();
  if (const auto delimiter = node.Find("delimiter")) reading.delimiter = ReadDelimiter(*delimiter);
  if (const auto mark = node.Find("decimal")) {
    reading.decimal = mark->Choice({".", ","}) == 0 ? '.' : ',';
  }
  if (const auto order = node.Find("date_order")) reading.date_order = ReadDateOrder(*order);
  if (const auto rows = node.Find("skip_rows")) reading.skip_rows = rows->Integer(0, INT32_MAX);
  if (const auto sheet = node.Find("sheet")) reading.sheet = sheet->String();
  return reading;
}

/// A language, perhaps with a script and then a region, as in "zh-Hans-SG".
std::string ReadLanguage(const SchemaNode& node) {
  const std::string tag = node.String();
  std::string shape = tag;
  for (char& c : shape) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    c = letter ? 'a' : IsDigit(c) ? '0' : c;
  }
  for (const std::string language : {"aa", "aaa"}) {
    for (const char* script : {"", "-aaaa"}) {
      for (const char* region : {"", "-aa", "-000"}) {
        if (shape == language + script + region) return tag;
      }
    }
  }
  node.Fail(R"(`language` takes a tag such as "de", "zh" or "pt-BR".)");
}

/// Only a schema that twofold stored has this key.
DiscoveryCost ReadDiscovery(const SchemaNode& node) {
  node.AllowKeys({"rho", "delta", "noise"});
  DiscoveryCost cost{node.Require("rho").Real(), node.Require("delta").Real()};
  if (!(cost.rho > 0 && cost.delta > 0)) node.Fail("`rho` and `delta` must be positive.");
  if (const auto noise = node.Find("noise")) cost.noise = noise->String();
  return cost;
}

}  // namespace

bool DescribesTables(const SchemaNode& root) {
  const std::optional<SchemaNode> unit = root.Find("unit");
  return root.Find("tables") || (unit && !unit->is_table());
}

void ReadSettings(const SchemaNode& root, Schema& schema) {
  if (const auto format = root.Find("format")) {
    schema.format = static_cast<int>(format->Integer(1, INT32_MAX));
    if (schema.format > 2) {
      format->Fail(
          "this version reads schemas of format 1 or 2 only.\nUpgrade twofold to open it.");
    }
  }
  if (const auto title = root.Find("title")) schema.title = title->String();
  if (const auto text = root.Find("description")) schema.description = text->String();
  if (const auto language = root.Find("language")) schema.language = ReadLanguage(*language);
  if (const auto focus = root.Find("focus")) {
    for (const SchemaNode& table : focus->Items()) {
      std::vector<std::string>& names = schema.focus.emplace_back();
      for (const SchemaNode& name : table.OneOrMore()) names.push_back(name.String());
      if (names.size() == 2 || names.size() == 3) continue;
      table.Fail(
          "each table in `focus` is a list of two or three columns.\nWrite it as `focus = "
          "[[\"age\", \"job\"]]`.");
    }
  }
  if (const auto header = root.Find("header")) schema.header = header->Boolean();
  if (const auto missing = root.Find("missing")) schema.missing = ReadMissing(*missing);
  if (const auto domains = root.Find("domains")) {
    schema.read_from_data = domains->Choice({"declared", "read-from-data", "discovered"}) == 1;
  }
  if (const auto cost = root.Find("discovery")) schema.discovery = ReadDiscovery(*cost);
  if (const auto rest = root.Find("rest"))
    schema.rest = static_cast<Role>(rest->Choice({"protect", "keep", "drop"}));
  if (const auto reading = root.Find("reading")) schema.reading = ReadReading(*reading);
}

void ReadColumns(const SchemaNode& table, bool linked, Schema& schema) {
  std::vector<SchemaNode> nodes;
  std::unordered_set<std::string> seen;
  if (const auto columns = table.Find("columns")) {
    const std::vector<SchemaNode> items = columns->Items();
    if (items.size() > kMaxColumns) {
      items[kMaxColumns].Fail(Say("a schema may have at most {}.\nRelease the table in parts.",
                                  Counted(kMaxColumns, "column")));
    }
    for (const SchemaNode& item : items) {
      const std::string& name = schema.columns.emplace_back(ReadColumn(item, linked, schema)).name;
      nodes.push_back(item.InColumn(name));
      if (!seen.insert(Normalized(name)).second) {
        item.Fail(Say("column {} is declared twice.", Named(name)));
      }
    }
  }
  ReadStructure(table, nodes, schema);
  for (size_t c = 0; c < nodes.size(); ++c) ReadCoding(nodes[c], schema.columns[c]);
}

}  // namespace twofold
