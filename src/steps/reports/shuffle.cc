#include "steps/reports/shuffle.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "steps/reports/deal.h"

// A person travels as one record: their fold, each kept cell's size and bytes, the number of their
// answers, and each answer's question and codes. It never leaves this process.

namespace twofold {
namespace {

constexpr size_t kDrawnBytes = size_t{1} << 20;

template <typename T>
void PutField(T value, char*& cursor) {
  std::memcpy(cursor, &value, sizeof value);
  cursor += sizeof value;
}

template <typename T>
T TakeField(const char*& cursor) {
  T value;
  std::memcpy(&value, cursor, sizeof value);
  cursor += sizeof value;
  return value;
}

std::vector<size_t> KeptPlaces(const Schema& schema) {
  std::vector<size_t> kept;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].role == Role::kKeep) kept.push_back(c);
  }
  return kept;
}

struct PackedPeople {
  Buffer bytes;
  /// Where each record ends.
  std::vector<size_t> ends;
  size_t rows = 0;
};

void Pack(const Plan& plan, const Reports& reports, PackedPeople& packed) {
  const std::vector<size_t> kept = KeptPlaces(plan.schema);
  std::vector<size_t> sizes(reports.rows(), 1 + sizeof(uint32_t) * (1 + kept.size()));
  std::vector<uint32_t> counts(reports.rows());
  for (size_t q = 0; q < reports.answers.size(); ++q) {
    for (const uint32_t row : reports.answers[q].rows) {
      sizes[row] += sizeof(uint32_t) + sizeof(Code) * plan.questions[q].channel.width;
      ++counts[row];
    }
  }
  for (const size_t c : kept) {
    for (size_t row = 0; row < sizes.size(); ++row) sizes[row] += reports.kept[c][row].size();
  }
  packed.ends.resize(sizes.size());
  std::inclusive_scan(sizes.begin(), sizes.end(), packed.ends.begin());
  packed.bytes.Resize(packed.ends.back());

  std::vector<char*> cursors(sizes.size());
  for (size_t row = 0; row < sizes.size(); ++row) {
    char*& cursor = cursors[row] = packed.bytes.data() + packed.ends[row] - sizes[row];
    PutField(reports.folds[row], cursor);
    for (const size_t c : kept) {
      const std::string_view cell = reports.kept[c][row];
      PutField(static_cast<uint32_t>(cell.size()), cursor);
      cursor = std::ranges::copy(cell, cursor).out;
    }
    PutField(counts[row], cursor);
  }
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const Code* code = reports.answers[q].codes.data();
    for (const uint32_t row : reports.answers[q].rows) {
      char* cursor = cursors[row];
      PutField(q, cursor);
      for (size_t i = 0; i < plan.questions[q].channel.width; ++i) PutField(*code++, cursor);
      cursors[row] = cursor;
    }
  }
}

void Unpack(const Plan& plan, const PackedPeople& packed, Reports& reports) {
  const std::vector<size_t> kept = KeptPlaces(plan.schema);
  reports.folds.clear();
  reports.answers.resize(plan.questions.size());
  for (Answers& answers : reports.answers) {
    answers.rows.clear();
    answers.codes.clear();
  }
  reports.kept.resize(plan.schema.columns.size());
  for (const size_t c : kept) reports.kept[c].Clear();
  const char* cursor = packed.bytes.data();
  for (uint32_t row = 0; row < packed.rows; ++row) {
    reports.folds.push_back(TakeField<uint8_t>(cursor));
    for (const size_t c : kept) {
      const auto size = TakeField<uint32_t>(cursor);
      reports.kept[c].Add({cursor, size});
      cursor += size;
    }
    for (auto left = TakeField<uint32_t>(cursor); left > 0; --left) {
      const auto q = TakeField<uint32_t>(cursor);
      Answers& answers = reports.answers[q];
      answers.rows.push_back(row);
      for (size_t i = 0; i < plan.questions[q].channel.width; ++i)
        answers.codes.push_back(TakeField<Code>(cursor));
    }
  }
}

}  // namespace

void ShufflePeople(Sealed& sealed, size_t threads, Monitor& monitor) {
  if (std::exchange(sealed.shuffled, true) || !TellsPeopleApart(*sealed.plan)) return;
  const Plan& plan = *sealed.plan;
  RandomStream random(sealed.key.Derive("shuffle"));
  Deal deal;
  std::vector<PackedPeople> packed(Pipeline::Slots(threads));
  std::vector<Reports> reports(packed.size());
  const auto pack = [&](size_t slot, size_t batch, size_t) {
    sealed.reports->ReadUncoded(batch, reports[slot]);
    Pack(plan, reports[slot], packed[slot]);
  };
  const auto add = [&](size_t slot) {
    for (size_t start = 0; const size_t end : packed[slot].ends) {
      deal.Add({packed[slot].bytes.data() + start, end - start}, random);
      start = end;
    }
  };
  OverBatches(*sealed.reports, "Shuffling", monitor, pack, add).Run(threads);

  ReportStore& store = *(sealed.reports = sealed.reports->Emptied());
  const auto draw = [&](size_t slot) {
    PackedPeople& people = packed[slot];
    people.bytes.Clear();
    people.rows = 0;
    for (size_t drawn = 1; drawn > 0 && people.bytes.size() < kDrawnBytes; people.rows += drawn)
      drawn = deal.Draw(random, people.bytes);
    return people.rows > 0;
  };
  const auto unpack = [&](size_t slot, size_t, size_t) {
    store.Flush();
    Unpack(plan, packed[slot], reports[slot]);
  };
  Pipeline{draw, unpack, [&](size_t slot) { store.Add(reports[slot]); },
           [&] { monitor.Progress("Shuffling", 0, 0); }}
      .Run(threads);
  store.Finish();
}

}  // namespace twofold
