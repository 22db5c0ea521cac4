#include "steps/tally/tally.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>

#include "base/fail.h"

namespace twofold {
namespace {

// Bounds the memory of a tally and the time to count one report.
constexpr size_t kMaxCells = 400'000;
constexpr size_t kMaxCrossings = 20'000;

void AddTables(const std::vector<std::vector<uint64_t>>& from,
               std::vector<std::vector<uint64_t>>& to) {
  for (size_t t = 0; t < to.size(); ++t) {
    for (size_t i = 0; i < to[t].size(); ++i) to[t][i] += from[t][i];
  }
}

/// Views whose crossing can be unbiased, smallest first.
std::vector<View> CrossableViews(const Plan& plan) {
  std::vector<View> views = Views(plan);
  std::erase_if(views, [&](View view) {
    const Channel* channel = ChannelOf(plan, view.source);
    if (plan.schema.columns[view.column].level == RecordLevel::kStep) return true;
    if (channel == nullptr) return plan.schema.columns[view.column].size() < 2;
    return !channel->matrix.empty() || plan.questions[view.source].estimate_only;
  });
  std::ranges::stable_sort(views, {}, [&](View v) { return plan.schema.columns[v.column].size(); });
  return views;
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  rows += other.rows;
  AddTables(other.codes, codes);
  AddTables(other.together, together);
  return *this;
}

Counts Tally::Total() const {
  Counts total = folds[0];
  return total += folds[1];
}

Tally& Tally::operator+=(const Tally& other) {
  folds[0] += other.folds[0];
  folds[1] += other.folds[1];
  return *this;
}

std::vector<Crossing> ChooseCrossings(const Plan& plan) {
  std::vector<const Form*> form_of(plan.questions.size() + plan.schema.columns.size());
  for (const Form& form : plan.forms) {
    for (const uint32_t q : form.questions) form_of[q] = &form;
  }
  const auto cells = [&](const Crossing& crossing) {
    return plan.schema.columns[crossing.first.column].size() *
           plan.schema.columns[crossing.second.column].size();
  };
  const std::vector<View> views = CrossableViews(plan);
  // The places of each form's views. Kept columns have no form, and are reported with every view.
  std::map<const Form*, std::vector<size_t>> on_form;
  for (size_t i = 0; i < views.size(); ++i) on_form[form_of[views[i].source]].push_back(i);
  std::vector<Crossing> crossings;
  std::vector<size_t> partners;
  for (size_t i = 0; i < views.size() && crossings.size() < 16 * kMaxCrossings; ++i) {
    const auto later = [&](const Form* form) {
      const std::vector<size_t>& places = on_form[form];
      return std::span(std::ranges::upper_bound(places, i), places.end());
    };
    const Form* form = form_of[views[i].source];
    partners.clear();
    if (form == nullptr) {
      for (size_t j = i + 1; j < views.size(); ++j) partners.push_back(j);
    } else {
      std::ranges::merge(later(nullptr), later(form).first(form->ask > 1 ? later(form).size() : 0),
                         std::back_inserter(partners));
    }
    for (const size_t j : partners) {
      if (views[i].source != views[j].source) crossings.push_back({views[i], views[j]});
    }
  }
  std::ranges::stable_sort(crossings, {}, cells);
  // Groups give a column more views.
  const bool grouped = plan.grouped();
  size_t count = 0;
  for (size_t total = 0; count < std::min(crossings.size(), kMaxCrossings); ++count) {
    total += cells(crossings[count]);
    if (total > (grouped ? 2 : 1) * kMaxCells) break;
  }
  crossings.resize(count);
  return crossings;
}

Tally EmptyTally(std::shared_ptr<const Plan> plan, std::vector<Crossing> crossings) {
  const std::vector<Column>& columns = plan->schema.columns;
  Counts counts;
  for (const Question& question : plan->questions) counts.codes.emplace_back(question.channel.size);
  for (const Column& column : columns) {
    counts.codes.emplace_back(column.coded() && !column.is_protected() ? column.size() : 0);
  }
  for (const auto& [first, second] : crossings) {
    counts.together.emplace_back(columns[first.column].size() * columns[second.column].size());
  }
  return {std::move(plan), std::move(crossings), {counts, counts}};
}

Tally EmptyTally(const std::shared_ptr<const Plan>& plan) {
  return EmptyTally(plan, ChooseCrossings(*plan));
}

std::vector<View> Views(const Plan& plan) {
  std::vector<View> views;
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    for (const size_t c : plan.questions[q].columns) views.push_back({q, c});
  }
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    const Column& column = plan.schema.columns[c];
    if (column.coded() && !column.is_protected()) views.push_back({plan.questions.size() + c, c});
  }
  return views;
}

const Channel* ChannelOf(const Plan& plan, size_t source) {
  return source < plan.questions.size() ? &plan.questions[source].channel : nullptr;
}

size_t WidthOf(const Plan& plan, size_t source) {
  const Channel* channel = ChannelOf(plan, source);
  return channel != nullptr ? channel->width : 1;
}

Noise NoiseOf(const Plan& plan, View view) {
  const Channel* channel = ChannelOf(plan, view.source);
  return channel != nullptr ? NoiseOf(*channel, plan.schema.columns[view.column].size()) : Noise();
}

std::vector<Code> ValuesOfCodes(const Plan& plan, View view) {
  const size_t size = plan.schema.columns[view.column].size();
  const Channel* channel = ChannelOf(plan, view.source);
  std::vector<Code> values(channel != nullptr ? channel->size : size);
  size_t step = 1;
  for (size_t i = channel != nullptr ? plan.questions[view.source].columns.size() : 0; i-- > 0;) {
    const size_t later = plan.questions[view.source].columns[i];
    if (later == view.column) break;
    step *= plan.schema.columns[later].size();
  }
  for (size_t code = 0; code < values.size(); ++code) values[code] = code / step % size;
  return values;
}

void RequireTallyOf(const Plan& plan, const Tally& tally, const std::string& name) {
  if (tally.plan->id == plan.id) return;
  FailInput("{} belongs to another plan: {}, not {}.\nGive the plan that it was made with.", name,
            tally.plan->id, plan.id);
}

}  // namespace twofold
