#include "schema/derived.h"

#include <algorithm>
#include <unordered_map>

#include "base/message.h"
#include "base/text.h"
#include "schema/column_reader.h"
#include "schema/conditions.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

/// What each slot of a derivation is published as.
using SlotTexts = std::vector<std::optional<std::string>>;

/// Reads `bins` and `bands`. Special codes are carried over.
SlotTexts ReadBands(const SchemaNode& node, const Column& source, Derivation& derived) {
  const std::optional<SchemaNode> bins = node.Find("bins");
  const SchemaNode bands = node.Require("bands");
  if (!source.binned()) {
    bands.Fail(
        Say("`bands` divide numbers, and column {} has `values`.\nUse `map`.", Named(source.name)));
  }
  if (bins) derived.edges = ReadEdges(*bins, source);
  SlotTexts texts;
  for (const SchemaNode& band :
       BandsOf(bands, bins ? derived.edges.size() - 1 : source.bin_count()))
    texts.emplace_back(band.Spelling());
  texts.insert(texts.end(), source.special.begin(), source.special.end());
  return texts;
}

SlotTexts ReadTexts(const SchemaNode& node, const Column& source, const Schema& schema,
                    Derivation& derived) {
  const bool banded = node.Find("bins") || node.Find("bands");
  const std::optional<SchemaNode> map = node.Find("map");
  if (!banded && !map) node.Fail("`from` needs a `map`, or for a number `bins` and `bands`.");
  SlotTexts texts = banded ? ReadBands(node, source, derived) : SlotTexts(source.present());
  if (source.nullable) texts.emplace_back("");
  if (map) {
    const CodeNames names(source, schema);
    for (const auto& [name, text] : map->Entries()) {
      const Code code = names.Read(text, name);
      if (banded && code < source.bin_count()) {
        text.Fail("beside `bands`, `map` may name special codes and missing only.");
      }
      texts[DerivedSlot(derived, source, code, 0)] = text.Spelling();
    }
  }
  const std::optional<SchemaNode> other = node.Find("other");
  for (size_t slot = 0; slot < texts.size(); ++slot) {
    if (texts[slot]) continue;
    if (!other) {
      map->Fail(Say("`map` lacks {}, a value of column {}.\nAdd it, or set `other`.",
                    Quoted(DescribeCode(source, static_cast<Code>(slot))), Named(source.name)));
    }
    texts[slot] = other->Spelling();
  }
  return texts;
}

/// Gives `column` its values, in the order of `values` or else of first use, and returns the codes.
std::vector<Code> CodeTexts(const SchemaNode& node, const SlotTexts& texts, const Schema& schema,
                            Column& column) {
  std::unordered_map<std::string, Code> codes = {{"", kNoCode}};
  for (const std::string& spelling : schema.missing) codes.emplace(Normalized(spelling), kNoCode);
  const auto add = [&](const std::string& text) {
    const auto [entry, added] = codes.try_emplace(Normalized(text), column.values.size());
    if (added) column.values.push_back(text);
    return entry->second;
  };
  const std::optional<SchemaNode> values = node.Find("values");
  for (const SchemaNode& item : values ? values->Items() : std::vector<SchemaNode>())
    add(item.Spelling());
  std::vector<Code> map;
  for (const std::optional<std::string>& text : texts) {
    if (values && !codes.contains(Normalized(*text))) {
      values->Fail(Say("{} is derived, and is not among `values`.\nAdd it.", Quoted(*text)));
    }
    map.push_back(add(*text));
  }
  if (column.values.size() > kMaxValues) node.Fail("a column may have at most 10,000 values.");
  column.nullable = std::ranges::count(map, kNoCode) > 0;
  std::ranges::replace(map, kNoCode, static_cast<Code>(column.values.size()));
  return map;
}

}  // namespace

size_t DerivedSlot(const Derivation& derived, const Column& source, size_t code, int64_t units) {
  const std::vector<int64_t>& edges = derived.edges;
  if (edges.empty()) return code;
  if (code >= source.bin_count()) return code - source.bin_count() + edges.size() - 1;
  return std::upper_bound(edges.begin() + 1, edges.end() - 1, units) - edges.begin() - 1;
}

void ReadDerived(const SchemaNode& node, size_t c, Schema& schema) {
  const SchemaNode from = node.Require("from");
  Derivation derived{ReadColumnName(from, from.String(), schema)};
  const Column& source = schema.columns[derived.from];
  if (source.size() == 0 || !source.references.empty()) {
    from.Fail(
        Say("column {} has no `values` or `bins` to derive from.\nAdd them.", Named(source.name)));
  }
  Column& column = schema.columns[c];
  derived.map = CodeTexts(node, ReadTexts(node, source, schema, derived), schema, column);
  if (source.derived) {
    Derivation whole = *source.derived;
    for (Code& code : whole.map) code = derived.map[code];
    derived = std::move(whole);
  }
  column.derived = std::move(derived);
}

}  // namespace twofold
