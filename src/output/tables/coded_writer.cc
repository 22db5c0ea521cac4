#include "output/tables/coded_writer.h"

#include <algorithm>
#include <utility>

#include "formats/typed/stat_codes.h"
#include "output/tables/output_cells.h"
#include "output/tables/stat_codebook.h"

namespace twofold {
namespace {

/// Whether a column leaves as codes. One odd cell can make a program store a column as text in
/// place of numbers, so for a protected column that alone must not decide it.
bool LeavesAsCodes(const OutputColumn& output, const StatCodebook& codebook) {
  const Column& column = output.column;
  if (!column.is_protected()) return true;
  const std::vector<std::string> cells = ListedCells(column);
  const bool labelled = codebook.labelled() && !output.declared.value_labels.empty();
  if (!column.coding.has_codes() && !labelled && std::ranges::none_of(cells, IsTag)) return false;
  if (codebook.texts()) return true;
  if (column.binned() && !column.numeric()) return false;
  return std::ranges::all_of(
      cells, [&](auto& cell) { return codebook.CodeOf(cell) != nullptr || ReadReal(cell); });
}

class CodedWriter final : public TableWriter {
 public:
  CodedWriter(const OutputLayout& layout, const TableSink& sink, std::vector<FrameColumn>& infos,
              Monitor& monitor)
      : layout_(layout) {
    OutputLayout coded = layout;
    for (const OutputColumn& output : layout.columns) slots_ = std::max(slots_, output.index + 1);
    infos.clear();
    for (size_t c = 0; c < layout_.columns.size(); ++c) {
      const OutputColumn& output = layout_.columns[c];
      ColumnInfo& info = infos.emplace_back().declared;
      info.name = output.column.name;
      info.label = output.column.label.empty() ? output.declared.label : output.column.label;
      infos.back().kept =
          !output.column.is_protected() && output.declared.dialect != Dialect::kNone;
      if (infos.back().kept) infos.back().levels = output.column.values;
      if (!IsPackage(output.declared.dialect)) continue;
      StatCodebook codebook(output);
      if (!LeavesAsCodes(output, codebook)) continue;
      info.dialect = codebook.dialect();
      info.type = codebook.texts() ? kStringType : "double";
      info.value_labels = codebook.entries();
      info.missing = codebook.missing();
      coded.columns[c] = {.column = {.name = info.name, .role = Role::kKeep}, .index = slots_++};
      columns_.push_back({output, std::move(codebook), coded.columns[c].index});
    }
    NoteNewCodes(layout_, "the frame", monitor);
    writer_ = sink(coded);
  }

  /// The codes are lent to the block, in places that no column has.
  void Render(OutputBlock& block) const override {
    TextColumns codes;
    for (const Coded& column : columns_) codes.push_back(CodesOf(column, block));
    const size_t before = block.text.size();
    const auto exchange = [&] {
      for (size_t i = 0; const Coded& column : columns_)
        std::swap(block.text[column.slot], codes[i++]);
    };
    block.text.resize(std::max(before, slots_));
    exchange();
    writer_->Render(block);
    exchange();
    block.text.resize(before);
  }

  void Append(const OutputBlock& block) override { writer_->Append(block); }
  void Finish() override { writer_->Finish(); }

 private:
  struct Coded {
    const OutputColumn& output;
    StatCodebook codebook;
    size_t slot;
  };

  [[nodiscard]] TextColumn CodesOf(const Coded& column, const OutputBlock& block) const {
    TextColumn codes;
    for (size_t row = 0; row < block.rows(); ++row) {
      const std::string_view cell = CellOf(layout_, column.output, block, row);
      if (const std::string* code = cell.empty() ? nullptr : column.codebook.CodeOf(cell)) {
        codes.Add(*code);
      } else if (const std::optional<std::string> hidden = HiddenCode(cell)) {
        codes.Add(*hidden);
      } else {
        codes.Add(cell);
      }
    }
    return codes;
  }

  OutputLayout layout_;
  size_t slots_ = 0;
  std::vector<Coded> columns_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace

TableSink WithCodes(TableSink sink, std::vector<FrameColumn>& codebook, Monitor& monitor) {
  return [sink = std::move(sink), &codebook, &monitor](const OutputLayout& layout) {
    return std::make_unique<CodedWriter>(layout, sink, codebook, monitor);
  };
}

}  // namespace twofold
