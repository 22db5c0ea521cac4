#include "steps/publish/report_lines.h"

#include "base/pipeline.h"
#include "schema/schema_io.h"
#include "schema/structure.h"
#include "steps/lines/line_writer.h"

namespace twofold {
namespace {

/// A report carries no notation, so a kept cell that is read by one is put in the default one.
/// Only cells that have a domain, or whose numbers the schema needs, are ever read.
std::string Respelled(std::string_view cell, const Column& column, const Encoder& encoder,
                      const Encoder& plain, const Notation& notation) {
  std::string text(cell);
  const std::optional<int64_t> units = column.binned() ? encoder.Units(cell) : std::nullopt;
  if (!units) {
    const std::optional<Code> code = encoder.Encode(cell);
    if (!code || plain.Encode(cell) == code) return text;
    return code == column.present() ? "" : DescribeCode(column, *code);
  }
  if (!column.numeric()) return FormatUnits(*units, column);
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
      if (column.role != Role::kKeep || !(column.coded() || NeedsNumber(schema_, c))) continue;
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

}  // namespace

void PublishReports(const Sealed& sealed, size_t threads, const WriteLines& write,
                    Monitor& monitor) {
  const ReportStore& store = *sealed.reports;
  const TableLines lines(*sealed.plan, sealed.shapes.at(0).info.notation);
  std::vector<Reports> reports(threads);
  std::vector<Buffer> texts(Pipeline::Slots(threads));
  const auto render = [&](size_t slot, size_t batch, size_t thread) {
    store.ReadUncoded(batch, reports[thread]);
    texts[slot].Clear();
    lines.Write(reports[thread], texts[slot]);
  };
  const auto append = [&](size_t slot) { write(texts[slot].view()); };
  OverBatches(store, "Writing", monitor, render, append).Run(threads);
}

}  // namespace twofold
