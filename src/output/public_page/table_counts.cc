#include "output/public_page/table_counts.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "schema/encoder.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

/// A kept weight is spelled as the input had it. A cell that holds no weight counts as 0.
double WeightIn(std::string_view cell) {
  std::optional<Number> number = ParseNumber(Trim(cell), '.');
  if (!number) number = ParseNumber(Trim(cell), ',');
  return number ? std::max(0.0, number->value()) : 0;
}

double ToFourDigits(double weight) {
  if (weight <= 0) return 0;
  const double scale = std::pow(10.0, 3 - std::floor(std::log10(weight)));
  return std::round(weight * scale) / scale;
}

}  // namespace

class TableCounts::CountingWriter : public TableWriter {
 public:
  CountingWriter(std::unique_ptr<TableWriter> next, const OutputLayout& layout,
                 const std::string& prefix, TableCounts& all)
      : next_(std::move(next)) {
    for (const OutputColumn& output : layout.columns) {
      if (!output.column.weight || output.as_codes()) continue;
      weight_index_ = output.index;
      weights_ = &(all.weights_[prefix] = {prefix + output.column.name});
    }
    for (const OutputColumn& output : layout.columns) {
      const Column& column = output.column;
      if (!column.is_protected() || column.present() == 0) continue;
      ValueCounts& counts = all.columns_[prefix + column.name] = {.weight = weights_};
      for (size_t code = 0; code < column.present(); ++code)
        counts.labels.push_back(DescribeCode(column, static_cast<Code>(code)));
      counts.rows.resize(column.present() + 1);
      counts.totals.resize(weights_ != nullptr ? counts.rows.size() : 0);
      Counted& counted = columns_.emplace_back(Counted{output.index, &counts});
      if (!output.as_codes()) counted.encoder.emplace(column, std::vector{layout.missing});
    }
  }

  void Render(OutputBlock& block) const override { next_->Render(block); }

  // Counting in the order of the rows gives the same sums with any number of threads.
  void Append(const OutputBlock& block) override {
    std::vector<double> weights(weights_ != nullptr ? block.rows() : 0);
    for (size_t row = 0; row < weights.size(); ++row) {
      weights[row] = WeightIn(block.text[weight_index_][row]);
      ++weights_->rows[ToFourDigits(weights[row])];
    }
    for (const auto& [index, counts, encoder] : columns_) {
      for (size_t row = 0; row < block.rows(); ++row) {
        const Code found =
            encoder ? encoder->CodeOf(block.text[index][row]) : block.codes.columns[index][row];
        const size_t code = std::min<size_t>(found, counts->labels.size());
        ++counts->rows[code];
        if (!weights.empty()) counts->totals[code] += weights[row];
      }
    }
    next_->Append(block);
  }

  void Finish() override { next_->Finish(); }

 private:
  struct Counted {
    size_t index;
    ValueCounts* counts;
    /// For a column that arrives as text.
    std::optional<Encoder> encoder;
  };

  std::unique_ptr<TableWriter> next_;
  std::vector<Counted> columns_;
  size_t weight_index_ = 0;
  WeightCounts* weights_ = nullptr;
};

TableSink TableCounts::Watching(std::string prefix, TableSink sink) {
  return [this, prefix = std::move(prefix), sink = std::move(sink)](const OutputLayout& layout) {
    return std::make_unique<CountingWriter>(sink(layout), layout, prefix, *this);
  };
}

const ValueCounts* TableCounts::Find(const std::string& name) const {
  const auto found = columns_.find(name);
  return found == columns_.end() ? nullptr : &found->second;
}

}  // namespace twofold
