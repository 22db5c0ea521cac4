#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/table_writer.h"
#include "formats/typed/arrow_abi.h"
#include "output/tables/arrow_builder.h"

namespace twofold {

/// Makes record batches from blocks. A protected column's type, nullability and dictionary come
/// from the schema alone. A kept column has the type that it came with, where cells can carry it.
class ArrowWriter : public TableWriter {
 public:
  explicit ArrowWriter(OutputLayout layout);

  void Render(OutputBlock& block) const final;
  void Append(const OutputBlock& block) final;

 protected:
  [[nodiscard]] ArrowOwned<ArrowSchema> Describe() const;
  [[nodiscard]] ArrowOwned<ArrowArray> Encode(const OutputBlock& block) const;

 private:
  /// Gets each batch that has rows, in order.
  virtual void Take(ArrowOwned<ArrowArray> batch) = 0;

  OutputLayout layout_;
  /// For each column, the Arrow format of its values.
  std::vector<std::string> formats_;
  /// For each protected category, its values.
  std::vector<std::shared_ptr<const ArrowBuilder>> values_;
};

/// Copies a schema that an ArrowWriter has described.
[[nodiscard]] ArrowOwned<ArrowSchema> CopyOfSchema(const ArrowSchema& schema);

}  // namespace twofold
