#include "privacy/boundary/flatten.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"

namespace twofold {
namespace {

constexpr uint32_t kNoRow = UINT32_MAX;

class Flattener {
 public:
  Flattener(const LinkedSchema& schema, const Record& record, const LinkedInput& input,
            const std::optional<Key>& digest_key, RandomStream& random, RawObserver* observer,
            Monitor& monitor)
      : schema_(schema),
        record_(record),
        random_(random),
        observer_(observer),
        monitor_(monitor),
        scan_(schema, input, monitor),
        picked_(schema.tables.size()),
        kept_(record.schema.columns.size()) {
    records_.columns.resize(record.schema.columns.size());
    if (digest_key) digest_.emplace(*digest_key);
  }

  Flattened Run() {
    std::vector<TableShape> shapes = {ReadUnit()};
    for (size_t t = 1; t < schema_.tables.size(); ++t) shapes.push_back(ReadChild(t));
    std::vector<std::vector<uint64_t>> mended;
    while (mended.size() < shapes.size()) mended.push_back(scan_.mended(mended.size()));
    return {RawBatch(std::move(records_)), std::move(kept_), std::move(shapes),
            digest_.value_or(Hasher()).Finish(), std::move(mended)};
  }

 private:
  TableShape ReadUnit() {
    const Schema& unit = schema_.tables[0].schema;

    size_t blocks = 0;
    TextColumns kept;
    std::vector<bool> varies(unit.columns.size());
    TableShape shape = scan_.Read(0, [&](const TableScan::Block& block) {
      if (observer_ != nullptr) {
        if (blocks == 0) observer_->Start(unit, block.info, block.encoder);
        observer_->Observe(blocks++, block.cells, block.raw);
      }
      block.encoder.Keep(block.cells, kept);
      Digest(0, block, kept);
      for (size_t row = 0; row < block.rows.size(); ++row) {
        AddPerson(block.rows[row], block.raw.codes(), kept, row, varies);
      }
    });

    for (size_t c = 0; c < varies.size(); ++c) {
      if (!varies[c]) continue;
      if (unit.columns[c].role == Role::kKeep) {
        FailInput(
            "column {} is {} and kept, yet differs within a person.\nPublishing the first row's "
            "value would show which row came first. Protect the column, or make it agree.",
            Quoted(unit.columns[c].name), Option("per-person"));
      }
      monitor_.Warn(fmt::format(
          "column {} is {}, yet differs within a person. The first row's value is used.",
          Quoted(unit.columns[c].name), Option("per-person")));
    }
    return shape;
  }

  /// Adds a person, or for one who is known already, marks the columns that say otherwise now.
  void AddPerson(size_t person, const CodeBatch& codes, const TextColumns& kept, size_t row,
                 std::vector<bool>& varies) {
    const bool known = person < records_.rows;
    for (size_t c = 0; c < kept.size(); ++c) {
      if (!codes.columns[c].empty()) {
        if (!known) records_.columns[c].push_back(codes.columns[c][row]);
        if (records_.columns[c][person] != codes.columns[c][row]) varies[c] = true;
      } else if (kept[c].size() > 0) {
        if (kept_[c].bytes().size() + kept[c][row].size() > UINT32_MAX) {
          FailInput("column {} has more than 4 GB of kept text.", Quoted(schema_.NameOf(0, c)));
        }
        if (!known) kept_[c].Add(kept[c][row]);
        if (kept_[c][person] != kept[c][row]) varies[c] = true;
      }
    }
    if (!known) ++records_.rows;
  }

  /// Reservoir sampling: the nth row of a picked parent replaces the pick with probability 1/n.
  TableShape ReadChild(size_t t) {
    const size_t parent = schema_.tables[t].parent();
    const Record::Part& part = record_.parts[t];
    for (const Record::Part::Cell& cell : part.cells) StartWithNoRow(cell.place);
    picked_[t].assign(records_.rows, kNoRow);
    std::vector<uint32_t> seen(records_.rows);
    std::vector<bool> varies(part.cells.size());
    TableShape shape = scan_.Read(t, [&](const TableScan::Block& block) {
      Digest(t, block, {});
      for (size_t row = 0; row < block.rows.size(); ++row) {
        const uint32_t above = scan_.Ancestor(t, block.rows[row], parent);
        const uint32_t person = scan_.Ancestor(parent, above, 0);
        if (Picked(parent, person) != above || random_.Below(++seen[person]) != 0) continue;
        picked_[t][person] = block.rows[row];
        for (size_t i = 0; i < part.cells.size(); ++i) {
          Code& held = records_.columns[part.cells[i].place][person];
          const Code code = block.raw.codes().columns[part.cells[i].column][row];
          if (seen[person] > 1 && held != code) varies[i] = true;
          held = code;
        }
      }
    });
    scan_.CheckMinRows(t);
    StartWithNoRow(*part.count);
    for (uint32_t person = 0; person < records_.rows; ++person) {
      if (Picked(parent, person) == kNoRow) continue;
      records_.columns[*part.count][person] = CountCode(schema_.tables[t], seen[person]);
    }
    NoteBound(t);
    if (schema_.one_file) NoteConstants(seen, varies);
    return shape;
  }

  [[nodiscard]] uint32_t Picked(size_t t, uint32_t person) const {
    return t == 0 ? person : picked_[t][person];
  }

  /// "No row" is the last code. Where every person has a row, it is overwritten.
  void StartWithNoRow(size_t place) {
    const auto last = static_cast<Code>(record_.schema.columns[place].size() - 1);
    records_.columns[place].assign(records_.rows, last);
  }

  void Digest(size_t t, const TableScan::Block& block, const TextColumns& kept) {
    if (!digest_) return;
    const size_t parent = t > 0 ? schema_.tables[t].parent() : 0;
    std::vector<uint32_t> owners = block.rows;
    for (uint32_t& row : owners) row = scan_.Ancestor(t, row, parent);
    digest_->Add(t).Add(parent).Add(owners);
    for (const std::vector<Code>& codes : block.raw.codes().columns) digest_->Add(codes);
    for (const TextColumn& cells : kept) digest_->Add(cells.ends()).Add(cells.bytes().view());
  }

  void NoteBound(size_t t) {
    const PrivateTable& table = schema_.tables[t];
    if (std::ranges::all_of(scan_.counts(t),
                            [&](uint32_t count) { return count <= table.max_rows(); }))
      return;
    monitor_.Note(
        schema_.one_file
            ? fmt::format("some people have more rows than {0}, and count as having {0}.",
                          table.max_rows())
            : fmt::format(
                  "some rows of {0} have more rows in {1} than {2}, and count as having {2}.",
                  Quoted(schema_.tables[table.parent()].name), Quoted(table.name),
                  table.max_rows()));
  }

  void NoteConstants(const std::vector<uint32_t>& seen, const std::vector<bool>& varies) {
    constexpr std::ptrdiff_t kEnoughPeople = 100;
    if (std::ranges::count_if(seen, [](uint32_t rows) { return rows > 1; }) < kEnoughPeople) return;
    std::vector<std::string> names;
    for (size_t i = 0; i < varies.size(); ++i) {
      const Column& column = record_.schema.columns[record_.parts[1].cells[i].place];
      const std::vector<Code>& codes = records_.columns[record_.parts[1].cells[i].place];
      // A column that nearly everybody has the same value in agrees by chance.
      const auto changes = std::inner_product(codes.begin() + 1, codes.end(), codes.begin(),
                                              size_t{0}, std::plus(), std::not_equal_to());
      if (!varies[i] && 10 * changes > codes.size()) names.push_back(Quoted(column.name));
    }
    if (names.empty()) return;
    monitor_.Note(
        fmt::format("a person's rows seem to agree in {}, and will not in the release.\nIf that is "
                    "so by nature, say so with {}.",
                    fmt::join(names, ", "), Option("per-person")));
  }

  const LinkedSchema& schema_;
  const Record& record_;
  RandomStream& random_;
  RawObserver* observer_;
  Monitor& monitor_;
  TableScan scan_;
  /// For each child table and each person, the picked row.
  std::vector<std::vector<uint32_t>> picked_;
  CodeBatch records_;
  TextColumns kept_;
  std::optional<Hasher> digest_;
};

}  // namespace

Flattened Flatten(const LinkedSchema& schema, const Record& record, const LinkedInput& input,
                  const std::optional<Key>& digest_key, RandomStream& random, RawObserver* observer,
                  Monitor& monitor) {
  return Flattener(schema, record, input, digest_key, random, observer, monitor).Run();
}

}  // namespace twofold
