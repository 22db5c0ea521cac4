#include "verbs/usable_advice.h"

#include <algorithm>
#include <array>

#include "base/fail.h"

namespace twofold {
namespace {

constexpr auto kWaysOfReading =
    std::to_array<std::string_view>({"date-order", "decimal", "delimiter", "encoding", "header",
                                     "no-header", "per-person", "sheet", "skip-rows", "unit"});

bool IsUsable(std::string_view sentence, const Verb& verb, bool linked) {
  const auto lacks = [&](std::string_view option) {
    return sentence.find(Option(option)) != std::string_view::npos &&
           (verb.Find(option) == nullptr || (linked && option == "no-header"));
  };
  // A whole command brings its own verb.
  return sentence.find("`twofold ") != std::string_view::npos ||
         std::ranges::none_of(kWaysOfReading, lacks);
}

}  // namespace

std::string WithUsableAdvice(std::string_view message, const Verb& verb, bool linked) {
  size_t start = std::min(message.find('\n'), message.size());
  std::string usable(message.substr(0, start));
  // A sentence that opens a line hands that place on to the next.
  char gap = '\n';
  while (start++ < message.size()) {
    const size_t stop = std::min(message.find(". ", start), message.size() - 1) + 1;
    const size_t end = std::min(message.find('\n', start), stop);
    const std::string_view sentence = message.substr(start, end - start);
    if (message[start - 1] == '\n') gap = '\n';
    if (IsUsable(sentence, verb, linked)) {
      usable.append(1, gap).append(sentence);
      gap = ' ';
    }
    start = end;
  }
  return usable;
}

}  // namespace twofold
