#include "steps/reports/report_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

#include "base/message.h"
#include "privacy/random/random.h"

namespace twofold {
namespace {

// A record is a sequence of arrays, each after its length. It never leaves this process.

template <typename Stored, typename Item>
void PutArray(std::span<const Item> items, Buffer& record) {
  const uint64_t size = items.size();
  std::memcpy(record.Extend(sizeof size), &size, sizeof size);
  char* __restrict out = record.Extend(size * sizeof(Stored));
  for (size_t i = 0; i < size; ++i) {
    const auto stored = static_cast<Stored>(items[i]);
    std::memcpy(out + i * sizeof stored, &stored, sizeof stored);
  }
}

uint64_t TakeLength(const char*& in) {
  uint64_t size = 0;
  std::memcpy(&size, in, sizeof size);
  in += sizeof size;
  return size;
}

template <typename Stored, typename Item>
void TakeArray(const char*& in, std::vector<Item>& items) {
  const size_t size = TakeLength(in);
  items.resize(size);
  Item* __restrict out = items.data();
  const char* from = in;
  for (size_t i = 0; i < size; ++i) {
    Stored stored;
    std::memcpy(&stored, from + i * sizeof stored, sizeof stored);
    out[i] = stored;
  }
  in += size * sizeof(Stored);
}

bool FitsBytes(size_t size) { return size <= 256; }

/// Each of the `codes` is below `size`.
void PutCodes(size_t size, const std::vector<Code>& codes, Buffer& record) {
  FitsBytes(size) ? PutArray<uint8_t, Code>(codes, record) : PutArray<Code, Code>(codes, record);
}

void TakeCodes(size_t size, const char*& in, std::vector<Code>& codes) {
  FitsBytes(size) ? TakeArray<uint8_t>(in, codes) : TakeArray<Code>(in, codes);
}

size_t MaskWords(const Channel& channel) { return (channel.size + 63) / 64; }
size_t ListBytes(const Channel& channel) {
  return size_t{channel.width} * (FitsBytes(channel.size) ? 1 : 2);
}

/// A wide set takes less room as a mask, with a bit for each code.
bool IsMasked(const Channel& channel) {
  return 2 * MaskWords(channel) * sizeof(uint64_t) <= ListBytes(channel);
}

void PutSets(const Channel& channel, const std::vector<Code>& codes, Buffer& record) {
  if (!IsMasked(channel)) return PutCodes(channel.size, codes, record);
  std::vector<uint64_t> masks(codes.size() / channel.width * MaskWords(channel));
  const Code* code = codes.data();
  for (size_t first = 0; first < masks.size(); first += MaskWords(channel)) {
    for (const Code* end = code + channel.width; code != end; ++code)
      masks[first + *code / 64] |= uint64_t{1} << *code % 64;
  }
  PutArray<uint64_t, uint64_t>(masks, record);
}

void TakeSets(const Channel& channel, const char*& in, std::vector<Code>& codes) {
  if (!IsMasked(channel)) return TakeCodes(channel.size, in, codes);
  std::vector<uint64_t> masks;
  TakeArray<uint64_t>(in, masks);
  const size_t words = MaskWords(channel);
  codes.resize(masks.size() / words * channel.width);
  Code* code = codes.data();
  for (size_t i = 0; i < masks.size(); ++i) {
    const size_t first = i % words * 64;
    for (uint64_t mask = masks[i]; mask != 0; mask &= mask - 1)
      *code++ = static_cast<Code>(first + std::countr_zero(mask));
  }
}

void PutCells(const TextColumn& cells, Buffer& record) {
  // Each cell's end is stored as its low byte alone, unless some cell is too long for that.
  const std::vector<uint32_t>& ends = cells.ends();
  uint32_t lengths = 0;
  for (size_t i = 1; i < ends.size(); ++i) lengths |= ends[i] - ends[i - 1];
  *record.Extend(1) = static_cast<char>(lengths < 256);
  if (lengths < 256) {
    PutArray<uint8_t, uint32_t>(ends, record);
  } else {
    PutArray<uint32_t, uint32_t>(ends, record);
  }
  record.Append(cells.bytes().view());
}

void TakeCells(const char*& in, TextColumn& cells) {
  std::vector<uint32_t>& ends = cells.ends();
  if (*in++ != 0) {
    ends.resize(TakeLength(in));
    uint32_t end = 0;
    const char* low = in;
    for (size_t i = 1; i < ends.size(); ++i)
      ends[i] = end += static_cast<uint8_t>(low[i] - low[i - 1]);
    in += ends.size();
  } else {
    TakeArray<uint32_t>(in, ends);
  }
  cells.bytes().Clear();
  cells.bytes().Append({in, ends.back()});
  in += ends.back();
}

Buffer& ScratchRecord() {
  thread_local Buffer record;
  record.Clear();
  return record;
}

}  // namespace

ReportStore::ReportStore(std::shared_ptr<const Plan> plan, size_t batch_rows)
    : plan_(std::move(plan)), coder_(plan_->schema), cutter_(batch_rows) {}

ReportStore::Batch ReportStore::Write(const Reports& reports) {
  Batch batch{.rows = reports.rows()};
  Buffer& record = ScratchRecord();
  PutArray<uint8_t, uint8_t>(reports.folds, record);
  for (size_t q = 0; q < reports.answers.size(); ++q) {
    const Answers& answers = reports.answers[q];
    const bool everybody = answers.rows.size() == batch.rows;
    *record.Extend(1) = static_cast<char>(everybody);
    if (!everybody) PutArray<uint32_t, uint32_t>(answers.rows, record);
    PutSets(plan_->questions[q].channel, answers.codes, record);
  }
  batch.answers = spool_.Write(record.view());
  record.Clear();
  for (size_t c = 0; c < plan_->schema.columns.size(); ++c) {
    if (plan_->schema.columns[c].role == Role::kKeep) PutCells(reports.kept[c], record);
  }
  batch.kept = spool_.Write(record.view());
  return batch;
}

void ReportStore::Flush() {
  std::unique_lock lock(mutex_);
  const std::vector<Reports> complete = cutter_.Take();
  size_t place = batches_.size();
  batches_.resize(place + complete.size());
  for (const Reports& reports : complete) {
    lock.unlock();
    const Batch batch = Write(reports);
    lock.lock();
    batches_[place++] = batch;
    rows_ += batch.rows;
  }
}

void ReportStore::Finish() {
  cutter_.Finish();
  Flush();
}

std::unique_ptr<ReportStore> ReportStore::Emptied() const {
  auto store = std::make_unique<ReportStore>(plan_, cutter_.rows());
  store->Recode(plan_, notation_);
  return store;
}

void ReportStore::Recode(std::shared_ptr<const Plan> plan, Notation notation) {
  plan_ = std::move(plan);
  notation_ = notation;
  coder_ = KeptCoder(plan_->schema, notation);
  for (Batch& batch : batches_) batch.codes.reset();
}

void ReportStore::Read(size_t batch, Reports& reports) const {
  ReadUncoded(batch, reports);
  if (!ReadCodes(batch, reports)) MakeCodes(batch, reports);
}

void ReportStore::ReadUncoded(size_t batch, Reports& reports) const {
  ReadAnswers(batch, reports);
  ReadKept(batch, reports.kept);
}

void ReportStore::ReadCoded(size_t batch, Reports& reports) const {
  ReadAnswers(batch, reports);
  if (ReadCodes(batch, reports)) return;
  ReadKept(batch, reports.kept);
  MakeCodes(batch, reports);
}

bool ReportStore::ReadCodes(size_t batch, Reports& reports) const {
  std::unique_lock lock(mutex_);
  const std::optional<Spool::Extent> extent = batches_[batch].codes;
  lock.unlock();
  if (!extent) return false;
  Buffer& record = ScratchRecord();
  spool_.Read(*extent, record);
  const char* in = record.data();
  reports.kept_codes.rows = reports.rows();
  reports.kept_codes.columns.resize(plan_->schema.columns.size());
  for (size_t c = 0; std::vector<Code>& codes : reports.kept_codes.columns)
    TakeCodes(plan_->schema.columns[c++].size(), in, codes);
  return true;
}

void ReportStore::MakeCodes(size_t batch, Reports& reports) const {
  coder_.Apply(reports);
  Buffer& record = ScratchRecord();
  for (size_t c = 0; const std::vector<Code>& codes : reports.kept_codes.columns)
    PutCodes(plan_->schema.columns[c++].size(), codes, record);
  const Spool::Extent extent = spool_.Write(record.view());
  const std::lock_guard lock(mutex_);
  batches_[batch].codes = extent;
}

std::vector<std::vector<uint32_t>> ReportStore::SampleRows(size_t wanted, const Key& key) const {
  const double chance = static_cast<double>(wanted) / static_cast<double>(rows_);
  RandomStream random(key);
  // The gaps between people who are each taken with that chance are geometric.
  const auto gap = [&] {
    return chance >= 1 ? 0
                       : static_cast<uint64_t>(std::log1p(-random.Uniform()) / std::log1p(-chance));
  };
  std::vector<std::vector<uint32_t>> sample(batches_.size());
  uint64_t next = gap();
  for (size_t batch = 0; batch < sample.size(); next -= batches_[batch++].rows) {
    for (; next < batches_[batch].rows; next += 1 + gap()) sample[batch].push_back(next);
  }
  return sample;
}

void ReportStore::ReadAnswers(size_t batch, Reports& reports) const {
  Buffer& record = ScratchRecord();
  spool_.Read(batches_[batch].answers, record);
  const char* in = record.data();
  TakeArray<uint8_t>(in, reports.folds);
  reports.answers.resize(plan_->questions.size());
  for (size_t q = 0; q < reports.answers.size(); ++q) {
    Answers& answers = reports.answers[q];
    if (*in++ != 0) {
      // Ascending rows that end one below their number are everybody already.
      if (answers.rows.size() != reports.rows() || answers.rows.back() + 1 != reports.rows()) {
        answers.rows.resize(reports.rows());
        std::iota(answers.rows.begin(), answers.rows.end(), 0);
      }
    } else {
      TakeArray<uint32_t>(in, answers.rows);
    }
    TakeSets(plan_->questions[q].channel, in, answers.codes);
  }
}

void ReportStore::ReadKept(size_t batch, TextColumns& kept) const {
  Buffer& record = ScratchRecord();
  spool_.Read(batches_[batch].kept, record);
  const char* in = record.data();
  kept.resize(plan_->schema.columns.size());
  for (size_t c = 0; c < kept.size(); ++c) {
    if (plan_->schema.columns[c].role == Role::kKeep) TakeCells(in, kept[c]);
  }
}

void WarnOfLargeStore(const Plan& plan, Monitor& monitor) {
  constexpr double kLargeBytes = 1000;
  const std::vector<double> rates = AskingRates(plan);
  double bytes = 0;
  for (size_t q = 0; q < rates.size(); ++q) {
    const Channel& channel = plan.questions[q].channel;
    bytes +=
        rates[q] * static_cast<double>(IsMasked(channel) ? MaskWords(channel) * sizeof(uint64_t)
                                                         : ListBytes(channel));
  }
  if (bytes < kLargeBytes) return;
  Warn(monitor,
       "these reports are long: the temporary file will take {:.1f} GB for each million rows.\nSet "
       "TMPDIR to a disk with room, or give the largest columns fewer values.",
       bytes / 1000);
}

Pipeline OverBatches(const ReportStore& store, std::string_view stage, Monitor& monitor,
                     decltype(Pipeline::work) work, decltype(Pipeline::finish) finish) {
  const size_t batches = store.batches();
  const auto fetched = std::make_shared<std::atomic<size_t>>(0);
  return {[=](size_t) { return (*fetched)++ < batches; }, std::move(work), std::move(finish),
          [=, &monitor] { monitor.Progress(stage, std::min<size_t>(*fetched, batches), batches); }};
}

}  // namespace twofold
