#include "verbs/c_api/keywords.h"

#include <algorithm>

#include "base/text.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// What a front end must make of a value before it can send it.
std::string_view KindOf(OptionType type) {
  switch (type) {
    case OptionType::kNumber:
      return "number";
    case OptionType::kName:
      return "name";
    case OptionType::kNames:
      return "names";
    case OptionType::kTable:
      return "table";
    case OptionType::kSchema:
      return "schema";
    case OptionType::kStored:
      return "stored";
    case OptionType::kReports:
      return "reports";
    case OptionType::kKey:
    case OptionType::kFile:
    case OptionType::kOutput:
      return "path";
    default:
      return "plain";
  }
}

}  // namespace

std::string KeywordOf(std::string_view option) {
  std::string keyword(option);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

std::vector<const OptionRow*> KeywordRows(const Verb& verb) {
  std::vector<const OptionRow*> rows = verb.rows();
  // Printing is the program's affair, and the keyword of a switch has both values.
  std::erase_if(rows, [](const OptionRow* row) {
    return row->name == "json" || row->name == "quiet" || row->name.starts_with("no-");
  });
  return rows;
}

const Verb& VerbAsked(const std::string& name) {
  const auto found = std::ranges::find(Verbs(), name, &Verb::name);
  if (found == Verbs().end() || found->run == nullptr)
    FailUsage("this version has no verb {}.", Quoted(name));
  return *found;
}

void OptionsVerb(const Job& job, Delivery& result) {
  result.figures = {Json::object(), ""};
  for (const OptionRow* row : KeywordRows(VerbAsked(*job.Text("of"))))
    result.figures->json[KeywordOf(row->name)] = KindOf(row->type);
}

}  // namespace twofold
