#include "schema/toml_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

constexpr size_t kLineWidth = 100;

std::string InlineToml(const Json& json) {
  if (json.is_string()) return Quoted(json.get<std::string>());
  if (json.is_number_float()) return fmt::to_string(json.get<double>());
  if (!json.is_structured()) return json.dump();
  std::vector<std::string> parts;
  for (const auto& item : json.items())
    parts.push_back((json.is_object() ? TomlKey(item.key()) + " = " : "") +
                    InlineToml(item.value()));
  return json.is_object() ? fmt::format("{{ {} }}", fmt::join(parts, ", "))
                          : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string TomlEntry(const std::string& key, const Json& value) {
  if (!value.is_array()) return fmt::format("{} = {}\n", key, InlineToml(value));
  std::vector<std::string> items(value.size());
  std::ranges::transform(value, items.begin(), InlineToml);
  for (std::string& item : items) {
    // TOML has dates of its own.
    if (key == "bins" && item.size() == std::string_view(R"("2024-02-29")").size() &&
        item[5] == '-')
      item = item.substr(1, item.size() - 2);
  }
  return TomlList(key, items);
}

}  // namespace

std::string TomlValue(const std::string& key, const Json& value) {
  std::string entry = TomlEntry(key, value);
  entry.pop_back();
  return entry.substr(key.size() + std::string_view(" = ").size());
}

std::string TomlEntries(const Json& object) {
  std::string out;
  for (const auto& item : object.items()) {
    const std::string key = TomlKey(item.key());
    if (!item.value().is_object()) {
      out += TomlEntry(key, item.value());
      continue;
    }
    for (const auto& inner : item.value().items())
      out += TomlEntry(fmt::format("{}.{}", key, TomlKey(inner.key())), inner.value());
  }
  return out;
}

std::string TomlKey(std::string_view name) {
  const auto bare = [](char c) {
    return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-';
  };
  return !name.empty() && std::ranges::all_of(name, bare) ? std::string(name) : Quoted(name);
}

std::string TomlList(std::string_view key, const std::vector<std::string>& items) {
  std::string out = fmt::format("{} = [{}]\n", key, fmt::join(items, ", "));
  if (out.size() <= kLineWidth + 1) return out;
  out = fmt::format("{} = [", key);
  size_t used = kLineWidth;
  for (const std::string& item : items) {
    if (used + item.size() + 2 > kLineWidth) {
      out += "\n ";
      used = 1;
    }
    out += fmt::format(" {},", item);
    used += item.size() + 2;
  }
  return out + "\n]\n";
}

std::string TomlTexts(std::string_view key, std::vector<std::string> texts) {
  for (std::string& text : texts) text = Quoted(text);
  return TomlList(key, texts);
}

std::string TomlUnits(int64_t units, const Column& column) {
  const std::string text = FormatEdge(units, column);
  return column.edge_type() > ColumnType::kDate ? Quoted(text) : text;
}

std::string TomlBins(const Column& column) {
  std::vector<std::string> edges;
  edges.reserve(column.bins.size());
  for (const int64_t edge : column.bins) edges.push_back(TomlUnits(edge, column));
  return TomlList("bins", edges);
}

std::string TomlCode(const Column& column, Code code) {
  if (code >= column.present()) return Quoted("");
  if (!column.binned()) return Quoted(column.values[code]);
  if (code >= column.bin_count()) return Quoted(column.special[code - column.bin_count()]);
  return TomlUnits(column.bins[code], column);
}

std::string TomlComment(std::string_view prose) {
  std::string out;
  while (!prose.empty()) {
    size_t end = prose.size() <= kLineWidth - 2 ? prose.size() : prose.rfind(' ', kLineWidth - 2);
    if (end == std::string_view::npos) end = std::min(prose.find(' '), prose.size());
    out += fmt::format("# {}\n", prose.substr(0, end));
    prose.remove_prefix(std::min(end + 1, prose.size()));
  }
  return out;
}

}  // namespace twofold
