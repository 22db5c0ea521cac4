#include "steps/serve/page_files.h"

#include <array>

#include "base/json.h"

namespace twofold {
namespace {

constexpr std::array kPageFiles = {
#include "embedded/page_files.inc"
};

/// Translates what the page shows before its script runs: each element that has `data-words` as its
/// last attribute, and a text.
std::string Translated(std::string page, const Language& language) {
  for (const auto& [key, sentence] : language.sentences()) {
    const std::string mark = fmt::format("data-words=\"{}\">", key);
    const size_t found = page.find(mark);
    if (found == std::string::npos) continue;
    std::string text;
    for (const char c : sentence)
      text += c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c);
    const size_t start = found + mark.size();
    if (page[start] != '<') page.replace(start, page.find('<', start) - start, text);
  }
  constexpr std::string_view kEnglish = R"(lang="en" dir="ltr")";
  return page.replace(page.find(kEnglish), kEnglish.size(),
                      fmt::format(R"(lang="{}" dir="{}")", language.tag(), language.direction()));
}

}  // namespace

std::optional<HttpResponse> PageFile(std::string_view path, const Language& language) {
  if (path == "/sentences.json") {
    const Json json = {{"language", language.tag()},
                       {"direction", language.direction()},
                       {"sentences", language.sentences()}};
    return HttpResponse{200, FormatJson(json), "application/json"};
  }
  for (const EmbeddedFile& file : kPageFiles) {
    if (fmt::format("/{}", file.name) != (path == "/" ? "/index.html" : path)) continue;
    const std::string text(file.text);
    return HttpResponse{200, file.name.ends_with(".html") ? Translated(text, language) : text,
                        file.media_type()};
  }
  return std::nullopt;
}

}  // namespace twofold
