#include <cstring>
#include <ctime>
#include <exception>
#include <utility>

#include "base/fail.h"
#include "files/spool.h"
#include "formats/typed/stat_codes.h"
#include "output/tables/output_cells.h"
#include "output/tables/stat_names.h"
#include "output/tables/stat_variable.h"
#include "output/tables/typed_writers.h"

namespace twofold {
namespace {

/// These files start with the number of rows and the width of each column, so the released rows
/// wait in a spool until Finish.
class StatWriter final : public TableWriter {
 public:
  StatWriter(StagedFile& file, std::string name, Dialect dialect, Monitor& monitor,
             OutputLayout layout)
      : file_(file),
        name_(std::move(name)),
        dialect_(dialect),
        monitor_(monitor),
        layout_(std::move(layout)) {
    if (dialect == Dialect::kStata && layout_.columns.size() > INT16_MAX) {
      FailInput(In(name_), "a Stata file holds at most 32,767 columns.");
    }
    variables_.reserve(layout_.columns.size());
    for (const OutputColumn& output : layout_.columns) variables_.emplace_back(output, dialect);
    NoteNewCodes(layout_, name_, monitor);
  }

  void Render(OutputBlock& block) const override {
    block.rendered.Clear();
    for (size_t row = 0; row < block.rows(); ++row) {
      for (const OutputColumn& output : layout_.columns) {
        const std::string_view cell = CellOf(layout_, output, block, row);
        const auto size = static_cast<uint32_t>(cell.size());
        std::memcpy(block.rendered.Extend(sizeof size), &size, sizeof size);
        block.rendered.Append(cell);
      }
    }
  }

  void Append(const OutputBlock& block) override {
    for (size_t c = 0; c < variables_.size(); ++c) {
      const OutputColumn& output = layout_.columns[c];
      if (output.column.is_protected() && !output.unbounded) continue;
      for (size_t row = 0; row < block.rows(); ++row) {
        variables_[c].Fit(CellOf(layout_, output, block, row));
      }
    }
    rows_ += block.rows();
    if (rows_ > INT32_MAX) FailInput(In(name_), "too many rows for {}.", PackageName(dialect_));
    extents_.push_back(spool_.Write(block.rendered.view()));
  }

  void Finish() override {
    const std::unique_ptr<readstat_writer_t, void (*)(readstat_writer_t*)> writer(
        readstat_writer_init(), readstat_writer_free);
    Begin(writer.get());
    Buffer record;
    for (const Spool::Extent extent : extents_) {
      spool_.Read(extent, record);
      for (std::string_view rest = record.view(); !rest.empty();) WriteRow(writer.get(), rest);
      monitor_.Progress("writing", writer->current_row, rows_);
    }
    Check(readstat_end_writing(writer.get()));
    file_.Write(pending_.view());
  }

 private:
  void Begin(readstat_writer_t* writer) {
    std::vector<std::string> wanted;
    wanted.reserve(variables_.size());
    for (const OutputColumn& output : layout_.columns) wanted.push_back(output.column.name);
    const std::vector<std::string> names = VariableNames(wanted, dialect_);
    for (size_t c = 0; c < names.size(); ++c) {
      readstat_variable_t* variable = variables_[c].Declare(writer, names[c]);
      if (dialect_ == Dialect::kSpss) short_names_.StandIn(variable);
      NoteChanges(c, names[c]);
    }
    readstat_set_data_writer(writer, Output);
    // A fixed date, so that a keyed run repeats byte for byte. ReadStat writes it in local time.
    std::tm noon = {.tm_hour = 12, .tm_mday = 1, .tm_year = 100, .tm_isdst = -1};
    readstat_writer_set_file_timestamp(writer, std::mktime(&noon));
    const auto rows = static_cast<long>(rows_);
    if (dialect_ == Dialect::kStata) {
      readstat_writer_set_file_format_version(writer, 118);  // Stata 14, the first with Unicode.
      Check(readstat_begin_writing_dta(writer, this, rows));
    } else {
      readstat_writer_set_compression(writer, AsciiLower(name_).ends_with(".zsav")
                                                  ? READSTAT_COMPRESS_BINARY
                                                  : READSTAT_COMPRESS_ROWS);
      Check(readstat_begin_writing_sav(writer, this, rows));
    }
  }

  void NoteChanges(size_t c, const std::string& name) {
    const OutputColumn& output = layout_.columns[c];
    const std::string& wanted = output.column.name;
    const std::string& label =
        output.column.label.empty() ? output.declared.label : output.column.label;
    std::vector<std::string> losses = variables_[c].Losses();
    if (name != wanted) {
      Note(monitor_, "column \"{}\" is named {} in {}; its label has {}", wanted, name, name_,
           AsVariableLabel(wanted) == wanted ? "the full name" : "both ends of the name");
    } else if (AsVariableLabel(label) != label) {
      losses.emplace_back("has a label without its middle, as labels end at 255 bytes");
    }
    for (const std::string& loss : losses) {
      Note(monitor_, In(name_), "column \"{}\" {}.", wanted, loss);
    }
  }

  /// Takes one row off the front of `cells`.
  void WriteRow(readstat_writer_t* writer, std::string_view& cells) {
    Check(readstat_begin_row(writer));
    for (const StatVariable& variable : variables_) {
      uint32_t size = 0;
      std::memcpy(&size, cells.data(), sizeof size);
      Check(variable.Insert(writer, cells.substr(sizeof size, size)));
      cells.remove_prefix(sizeof size + size);
    }
    Check(readstat_end_row(writer));
  }

  static ssize_t Output(const void* data, size_t size, void* context) noexcept {
    auto& self = *static_cast<StatWriter*>(context);
    try {
      self.short_names_.Restore();
      self.pending_.Append({static_cast<const char*>(data), size});
      if (self.pending_.size() >= size_t{1} << 20) {
        self.file_.Write(self.pending_.view());
        self.pending_.Clear();
      }
      return static_cast<ssize_t>(size);
    } catch (...) {
      self.failure_ = std::current_exception();
      return 0;
    }
  }

  void Check(readstat_error_t error) const {
    if (failure_) std::rethrow_exception(failure_);
    if (error == READSTAT_OK) return;
    FailInput(In(name_), "{} cannot hold this table ({}).\nWrite another format.",
              PackageName(dialect_), readstat_error_message(error));
  }

  StagedFile& file_;
  std::string name_;
  Dialect dialect_;
  Monitor& monitor_;
  OutputLayout layout_;
  std::vector<StatVariable> variables_;
  ShortNames short_names_;
  Spool spool_;
  std::vector<Spool::Extent> extents_;
  uint64_t rows_ = 0;
  Buffer pending_;
  std::exception_ptr failure_;
};

}  // namespace

TableSink StatSink(StagedFile& file, const std::string& name, Dialect dialect, Monitor& monitor) {
  return [&file, name, dialect, &monitor](const OutputLayout& layout) {
    return std::make_unique<StatWriter>(file, name, dialect, monitor, layout);
  };
}

}  // namespace twofold
