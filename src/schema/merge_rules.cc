#include "schema/merge_rules.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "schema/scalar.h"
#include "schema/schema_node.h"

namespace twofold {
namespace {

constexpr size_t kMostMergeRules = 1000;

bool HasNumberBounds(const MergeRule& rule) {
  return ParseNumber(rule.from, '.') || ParseNumber(rule.below, '.');
}

double BoundOf(const std::string& text, double open) {
  return text.empty() ? open : ParseNumber(text, '.').value().value();
}

/// Whether the range of `first` begins below the end of that of `second`.
bool StartsBelowEnd(const MergeRule& first, const MergeRule& second) {
  if (HasNumberBounds(first))
    return BoundOf(first.from, -HUGE_VAL) < BoundOf(second.below, HUGE_VAL);
  return second.below.empty() || Folded(first.from) < Folded(second.below);
}

bool Clash(const MergeRule& a, const MergeRule& b) {
  if (!a.prefix.empty() || !b.prefix.empty()) return Folded(a.prefix) == Folded(b.prefix);
  return HasNumberBounds(a) == HasNumberBounds(b) && StartsBelowEnd(a, b) && StartsBelowEnd(b, a);
}

}  // namespace

void ReadMergeRule(const SchemaNode& node, Code code, Column& column) {
  node.AllowKeys({"prefix", "from", "below"});
  const auto text_of = [&](const std::string& key) {
    const std::optional<SchemaNode> found = node.Find(key);
    return found ? Normalized(found->Spelling()) : "";
  };
  const MergeRule rule{text_of("prefix"), text_of("from"), text_of("below"), code};
  if (rule.prefix.empty() == (rule.from.empty() && rule.below.empty()))
    node.Fail("this entry of `merge` needs a `prefix`, or else `from`, `below` or both.");
  const auto is_text = [](const std::string& bound) {
    return !bound.empty() && !ParseNumber(bound, '.');
  };
  if (HasNumberBounds(rule) && (is_text(rule.from) || is_text(rule.below)))
    node.Fail("`from` and `below` must both be numbers, or both be texts.");
  if (!StartsBelowEnd(rule, rule)) node.Fail("`below` must be above `from`.");
  if (column.merge_rules.size() == kMostMergeRules)
    node.Fail("`merge` takes at most 1,000 prefixes and ranges.");
  for (const MergeRule& other : column.merge_rules) {
    if (!Clash(rule, other)) continue;
    node.Fail(Say("this overlaps another entry of `merge`, under {}.\nChange one of them.",
                  Quoted(column.values[other.code])));
  }
  column.merge_rules.push_back(rule);
}

Json MergeRuleToJson(const MergeRule& rule) {
  Json json = Json::object();
  if (!rule.prefix.empty()) json["prefix"] = rule.prefix;
  const auto add = [&](const char* key, const std::string& bound) {
    if (!bound.empty()) json[key] = HasNumberBounds(rule) ? Json(BoundOf(bound, 0)) : Json(bound);
  };
  add("from", rule.from);
  add("below", rule.below);
  return json;
}

MergeMatcher::MergeMatcher(const std::vector<MergeRule>& rules) {
  for (const MergeRule& rule : rules) {
    if (HasNumberBounds(rule)) {
      numbers_.push_back({BoundOf(rule.from, -HUGE_VAL), BoundOf(rule.below, HUGE_VAL), rule.code});
    } else {
      texts_.push_back({Folded(rule.prefix), Folded(rule.from), Folded(rule.below), rule.code});
    }
  }
  std::ranges::stable_sort(texts_, std::greater(), [](auto& rule) { return rule.prefix.size(); });
}

Code MergeMatcher::Match(std::string_view trimmed, char decimal) const {
  const std::string text = texts_.empty() ? "" : Folded(trimmed);
  const std::optional<Number> number = ParseNumber(trimmed, decimal);
  for (const MergeRule& rule : texts_) {
    const bool holds = rule.prefix.empty() ? !number && text >= rule.from &&
                                                 (rule.below.empty() || text < rule.below)
                                           : text.starts_with(rule.prefix);
    if (holds) return rule.code;
  }
  for (const NumberRange& range : numbers_) {
    if (number && number->value() >= range.from && number->value() < range.below) return range.code;
  }
  return kNoCode;
}

}  // namespace twofold
