#include "steps/reports/shuffle.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/short_copy.h"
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

/// A count is nearly always small, and then takes one byte.
constexpr uint8_t kLargeCount = UINT8_MAX;

uint32_t CountBytes(uint32_t count) { return count < kLargeCount ? 1 : 1 + sizeof count; }

void PutCount(uint32_t count, char*& cursor) {
  PutField(static_cast<uint8_t>(std::min<uint32_t>(count, kLargeCount)), cursor);
  if (count >= kLargeCount) [[unlikely]] {
    PutField(count, cursor);
  }
}

uint32_t TakeCount(const char*& cursor) {
  const auto count = TakeField<uint8_t>(cursor);
  return count < kLargeCount ? count : TakeField<uint32_t>(cursor);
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

/// The size of each person's record. `counts` gets the number of their answers.
std::vector<uint32_t> RecordSizes(const Plan& plan, const Reports& reports,
                                  std::vector<uint32_t>& counts) {
  std::vector<uint32_t> sizes(reports.rows(), 1);
  counts.assign(reports.rows(), 0);
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const uint32_t size = CountBytes(q) + sizeof(Code) * plan.questions[q].channel.width;
    for (const uint32_t row : reports.answers[q].rows) {
      sizes[row] += size;
      ++counts[row];
    }
  }
  for (size_t row = 0; row < sizes.size(); ++row) sizes[row] += CountBytes(counts[row]);
  for (const size_t c : KeptPlaces(plan.schema)) {
    const uint32_t* const ends = reports.kept[c].ends().data();
    for (size_t row = 0; uint32_t& size : sizes) {
      const uint32_t cell = ends[row + 1] - ends[row];
      size += CountBytes(cell) + cell;
      ++row;
    }
  }
  return sizes;
}

void Pack(const Plan& plan, const Reports& reports, PackedPeople& packed) {
  std::vector<uint32_t> counts;
  const std::vector<uint32_t> sizes = RecordSizes(plan, reports, counts);
  packed.ends.resize(sizes.size());
  std::inclusive_scan(sizes.begin(), sizes.end(), packed.ends.begin(), std::plus(), size_t{0});
  packed.bytes.Resize(packed.ends.back());

  struct Cells {
    const char* bytes;
    const uint32_t* ends;
  };
  std::vector<Cells> kept;
  for (const size_t c : KeptPlaces(plan.schema))
    kept.push_back({reports.kept[c].bytes().data(), reports.kept[c].ends().data()});
  std::vector<char*> cursors(sizes.size());
  for (size_t row = 0; row < sizes.size(); ++row) {
    char* cursor = packed.bytes.data() + packed.ends[row] - sizes[row];
    PutField(reports.folds[row], cursor);
    for (const auto [bytes, ends] : kept) {
      const std::string_view cell(bytes + ends[row], ends[row + 1] - ends[row]);
      PutCount(cell.size(), cursor);
      cursor = CopyShort(cell, cursor);
    }
    PutCount(counts[row], cursor);
    cursors[row] = cursor;
  }
  for (uint32_t q = 0; q < reports.answers.size(); ++q) {
    const size_t width = plan.questions[q].channel.width;
    const Code* code = reports.answers[q].codes.data();
    for (const uint32_t row : reports.answers[q].rows) {
      char* cursor = cursors[row];
      PutCount(q, cursor);
      for (size_t i = 0; i < width; ++i) PutField(*code++, cursor);
      cursors[row] = cursor;
    }
  }
}

void Unpack(const Plan& plan, const PackedPeople& packed, Reports& reports) {
  reports.folds.resize(packed.rows);
  reports.answers.resize(plan.questions.size());
  for (Answers& answers : reports.answers) {
    answers.rows.clear();
    answers.codes.clear();
  }
  reports.kept.resize(plan.schema.columns.size());
  struct Cells {
    Buffer* bytes;
    uint32_t* ends;
  };
  std::vector<Cells> kept;
  for (const size_t c : KeptPlaces(plan.schema)) {
    reports.kept[c].bytes().Clear();
    reports.kept[c].ends().resize(packed.rows + 1);
    kept.push_back({&reports.kept[c].bytes(), reports.kept[c].ends().data()});
  }
  const char* cursor = packed.bytes.data();
  for (uint32_t row = 0; row < packed.rows; ++row) {
    reports.folds[row] = TakeField<uint8_t>(cursor);
    for (const auto [bytes, ends] : kept) {
      const uint32_t size = TakeCount(cursor);
      ends[row + 1] = ends[row] + size;
      CopyShort({cursor, size}, bytes->Extend(size));
      cursor += size;
    }
    for (uint32_t left = TakeCount(cursor); left > 0; --left) {
      const uint32_t q = TakeCount(cursor);
      Answers& answers = reports.answers[q];
      answers.rows.push_back(row);
      for (size_t i = plan.questions[q].channel.width; i > 0; --i)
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
