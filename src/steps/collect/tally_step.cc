#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "base/fail.h"
#include "steps/collect/collect.h"
#include "steps/collect/opened_source.h"
#include "steps/collect/report_reader.h"
#include "steps/tally/counter.h"

namespace twofold {
namespace {

/// Counts batches from any number of threads, with as many counters as are busy at once.
class Counters {
 public:
  explicit Counters(Tally empty) : empty_(std::move(empty)) {}

  void Add(const Reports& reports) {
    std::list<Counter> mine;
    std::unique_lock lock(mutex_);
    if (!idle_.empty()) mine.splice(mine.end(), idle_, idle_.begin());
    lock.unlock();
    if (mine.empty()) mine.emplace_back(empty_);
    mine.front().Add(reports);
    lock.lock();
    idle_.splice(idle_.end(), mine);
  }

  void AddTo(Tally& total) const {
    for (const Counter& counter : idle_) total += counter.tally();
  }

 private:
  Tally empty_;
  std::mutex mutex_;
  std::list<Counter> idle_;
};

/// Notices a tally that is a copy of an earlier one.
class TallyCopies {
 public:
  void Add(const Tally& tally, const std::string& name, Monitor& monitor) {
    // Two groups of people can give the same few small counts, but not so many different ones.
    constexpr size_t kTellingCounts = 16;
    Hasher hasher;
    std::set<uint64_t> distinct;
    for (const Counts& counts : tally.folds) {
      for (size_t q = 0; q < tally.plan->questions.size(); ++q) {
        for (const uint64_t count : counts.codes[q]) {
          hasher.Add(count);
          if (distinct.size() < kTellingCounts) distinct.insert(count);
        }
      }
    }
    const auto [first, added] = names_.try_emplace(ToHex(hasher.Finish().bytes()), name);
    if (added || tally.rows() == 0) return;
    const std::string same = fmt::format("{} has the same counts as {}", name, first->second);
    if (distinct.size() == kTellingCounts) {
      FailInput("{}, so its people would count twice.\nGive one.", same);
    }
    Warn(monitor, "{}", same + ". If one is a copy, its people count twice.");
  }

 private:
  std::map<std::string, std::string> names_;
};

}  // namespace

Tally TallySources(const ReportSources& sources, const std::shared_ptr<const Plan>& plan,
                   const CollectOptions& options, Monitor& monitor) {
  Tally total = EmptyTally(plan);
  Counters counters(total);
  ReportReader reader(*plan, options, {[&](const Reports& reports) { counters.Add(reports); }},
                      monitor);
  TallyCopies copies;
  for (const ReportSource& source : sources) {
    const auto [lines, tally] = OpenSource(source);
    if (lines) {
      reader.Read(source, *lines);
      continue;
    }
    monitor.Progress("Merging", 0, 0);
    RequireTallyOf(*plan, *tally, source.name);
    if (tally->crossings != total.crossings) {
      FailInput(In(source.name),
                "this tally crosses other columns than its plan calls for.\nTally its reports.");
    }
    if (source.is_file) copies.Add(*tally, source.name, monitor);
    total += *tally;
  }
  reader.Finish();
  counters.AddTo(total);
  return total;
}

}  // namespace twofold
