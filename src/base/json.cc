#include "base/json.h"

#include <algorithm>

namespace twofold {
namespace {

constexpr int kMaxDepth = 32;

void Format(const Json& json, size_t indent, std::string& out) {
  const auto nested = [](const Json& item) { return item.is_structured(); };
  if (!json.is_structured() || json.empty() ||
      (json.is_array() && std::none_of(json.begin(), json.end(), nested))) {
    out += json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  out += json.is_array() ? '[' : '{';
  const char* separator = "\n";
  for (const auto& item : json.items()) {
    out.append(separator).append(indent + 2, ' ');
    if (json.is_object()) {
      Format(item.key(), 0, out);
      out += ": ";
    }
    Format(item.value(), indent + 2, out);
    separator = ",\n";
  }
  out.append("\n").append(indent, ' ') += json.is_array() ? ']' : '}';
}

void CheckDepth(std::string_view text, const std::string& source) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quoted && c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMaxDepth) {
      FailInput(In(source), "the JSON is nested more than {} deep.", kMaxDepth);
    }
  }
}

}  // namespace

Json ParseJson(std::string_view text, const std::string& source) {
  CheckDepth(text, source);
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) {
    const bool reports =
        text.substr(0, text.find('\n')).find("\"answers\"") != std::string_view::npos;
    FailInput(In(source), "this is not valid JSON.{}",
              reports ? "\nIt looks like reports, which `twofold tally` counts." : "");
  }
  return json;
}

std::string FormatJson(const Json& json) {
  std::string out;
  Format(json, 0, out);
  return out + '\n';
}

Json StartStored(std::string_view kind, int format) { return {{"format", format}, {"kind", kind}}; }

void CheckStored(const Json& json, std::string_view kind, const std::string& source) {
  if (!json.is_object() || !json.contains("format") || json.value("kind", Json()) != Json(kind)) {
    FailInput(In(source), "this is not a twofold {}.", kind);
  }
  // A tally and a model have the format of the plan that they carry.
  const int newest = kind == "receipt" ? 1 : 2;
  if (json["format"] != 1 && json["format"] != newest) {
    FailInput(In(source), "this version reads a {} of format {} only.\nUpgrade twofold to open it.",
              kind, newest == 1 ? "1" : "1 or 2");
  }
}

uint64_t WholeNumber(const Json& json, uint64_t most) {
  if (!json.is_number_integer() || json < 0 || json.get<uint64_t>() > most) {
    throw Json::out_of_range::create(406, "not a whole number in range", &json);
  }
  return json.get<uint64_t>();
}

}  // namespace twofold
