#include <tuple>

#include "base/fail.h"
#include "base/text.h"
#include "output/tables/shuffle.h"
#include "schema/schema_io.h"
#include "steps/lines/line_writer.h"
#include "steps/reports/report_store.h"
#include "verbs/steps.h"

namespace twofold {
namespace {

using WriteLines = std::function<void(std::string_view)>;

/// A report carries no notation, so a kept cell that is read by one is put in the default one.
/// Only cells of a declared domain are ever read; the others stay as they are.
std::string Respelled(std::string_view cell, const Column& column, const Encoder& encoder,
                      const Encoder& plain, const Notation& notation) {
  const Code code = *encoder.Encode(cell);
  std::string text(cell);
  if (code == column.present()) return plain.Encode(cell) == code ? text : "";
  if (column.type == ColumnType::kCategory) {
    return plain.Encode(cell) == code ? text : column.values[code];
  }
  if (column.type == ColumnType::kDate) {
    const auto days = ParseUnits(Trim(cell), column, notation);
    return FormatUnits(days.value_or(column.bins[code]), column);
  }
  if (notation.decimal == ',') {
    for (char& c : text) c = c == ',' ? '.' : c == '.' ? ',' : c;
  }
  return text;
}

/// Turns the reports of one table into lines. Safe to share between threads.
class TableLines {
 public:
  TableLines(const Plan& plan, const Notation& notation)
      : schema_(plan.schema), notation_(notation), writer_(plan) {
    if (notation.decimal == '.' && !notation.date_order) return;
    for (size_t c = 0; c < schema_.columns.size(); ++c) {
      const Column& column = schema_.columns[c];
      if (column.is_protected() || !column.coded()) continue;
      respelled_.push_back(
          {c, Encoder(column, schema_.missing, notation), Encoder(column, schema_.missing)});
    }
  }

  void Write(const Reports& reports, Buffer& out) const {
    if (respelled_.empty()) return writer_.Write(reports, out);
    Reports copy = reports;
    for (const auto& [c, encoder, plain] : respelled_) {
      copy.kept[c].Clear();
      for (size_t row = 0; row < reports.rows(); ++row) {
        copy.kept[c].Add(
            Respelled(reports.kept[c][row], schema_.columns[c], encoder, plain, notation_));
      }
    }
    writer_.Write(copy, out);
  }

 private:
  struct KeptColumn {
    size_t column;
    Encoder encoder;
    Encoder plain;
  };

  const Schema& schema_;
  Notation notation_;
  LineWriter writer_;
  std::vector<KeptColumn> respelled_;
};

/// The end of a shuffle of lines, which travel as a table with one column of text.
class LinesAsTable : public TableWriter {
 public:
  explicit LinesAsTable(const WriteLines& write) : write_(write) {}
  void Append(const OutputBlock& block) override { write_(block.text[0].bytes().view()); }
  void Finish() override {}

 private:
  const WriteLines& write_;
};

uint64_t RandomizeShuffled(const TableSource& source, const Plan& plan,
                           const RandomizeSettings& settings, const WriteLines& write,
                           Monitor& monitor) {
  // With a key, the order follows from the whole input, so the reports wait for its end.
  ReportStore store(std::make_shared<const Plan>(plan));
  const Randomized input = RandomizeTable(source, plan, settings, SinkOf(store), monitor);
  const TableLines lines(plan, input.table.notation);
  const TableSink sink = [&](const OutputLayout&) { return std::make_unique<LinesAsTable>(write); };
  const auto writer = Shuffled(
      sink, input.after.Derive("shuffle"))({.columns = {{.column = {.role = Role::kKeep}}}});
  Reports reports;
  for (size_t batch = 0; batch < store.batches(); ++batch) {
    monitor.Progress("Shuffling", batch, store.batches());
    store.Read(batch, reports);
    OutputBlock block{.codes = {.rows = reports.rows()}, .text = TextColumns(1)};
    TextColumn& cells = block.text[0];
    lines.Write(reports, cells.bytes());
    for (size_t row = 0; row < reports.rows(); ++row) {
      cells.ends().push_back(cells.bytes().view().find('\n', cells.ends().back()) + 1);
    }
    writer->Render(block);
    writer->Append(block);
  }
  writer->Finish();
  return store.rows();
}

}  // namespace

Plan PlanCollection(Schema schema, const Roles& roles, const Budget& budget, Monitor& monitor) {
  ApplyRoles(roles, schema);
  WarnOfDomains(schema, /*drafted=*/false, monitor);
  return MakePlan(std::move(schema), budget);
}

uint64_t RandomizeToLines(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings, const WriteLines& write,
                          Monitor& monitor) {
  if (settings.shuffled) return RandomizeShuffled(source, plan, settings, write, monitor);
  std::optional<TableLines> lines;
  const auto open = [&](const Schema* schema) {
    std::unique_ptr<TableReader> reader = source.open(schema);
    lines.emplace(plan, reader->info().notation);
    return reader;
  };
  uint64_t rows = 0;
  const auto render = [&](const Reports& reports) {
    Buffer text;
    lines->Write(reports, text);
    return [&, text = std::move(text), count = reports.rows()] {
      write(text.view());
      rows += count;
    };
  };
  std::ignore = RandomizeTable({open, source.repeatable}, plan, settings, render, monitor);
  return rows;
}

}  // namespace twofold
