#include "inspect/experiment/release_codes.h"

#include <algorithm>

#include "boundary/protect/protect.h"
#include "steps/publish/publish.h"

namespace twofold {
namespace {

class CodePeople : public People {
 public:
  explicit CodePeople(const CodeBatch& table) : table_(table) {}

  PassResult Read(const Pass& pass) override {
    Hasher digest;
    for (const std::vector<Code>& codes : table_.columns) digest.Add(codes);
    TextColumns kept(table_.columns.size());
    RandomStream noise(pass.keys.reports());
    pass.work(0, {RawBatch(table_), kept, TextColumn(), noise});
    pass.finish(0);
    return {.digest = digest.Finish()};
  }

 private:
  const CodeBatch& table_;
};

/// For one thread, which has one slot.
struct CodeRows : RowSink {
  void Start(const Setting& setting) override {
    table.columns.resize(setting.model.columns.size());
  }
  void Render(size_t, Restored& people, RandomStream&) override {
    table.rows += people.codes.rows;
    for (size_t c = 0; c < table.columns.size(); ++c) {
      std::ranges::copy(people.codes.columns[c], std::back_inserter(table.columns[c]));
    }
  }
  void Append(size_t) override {}
  void Finish(Json&) override {}

  CodeBatch table;
};

}  // namespace

CodeBatch ReleaseCodes(const CodeBatch& table, const std::shared_ptr<const Plan>& plan,
                       const Key& key, Monitor& monitor) {
  CodePeople people(table);
  CodeRows rows;
  std::ignore = Publish(Protect(people, plan, {.key = key}, 1, monitor), rows, {}, monitor);
  return std::move(rows.table);
}

}  // namespace twofold
