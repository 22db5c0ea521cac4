#include "output/tables/arrow_writer.h"

#include <utility>

#include "base/fail.h"
#include "formats/typed/spelling.h"
#include "output/tables/output_cells.h"

namespace twofold {
namespace {

constexpr const char* kTextFormat = "u";
constexpr const char* kDictionaryIndex = "s";
static_assert(kMaxValues <= INT16_MAX);

/// What an exported schema or array points into. Its release callback deletes it.
template <typename T>
struct Exported {
  std::vector<ArrowOwned<T>> children;
  std::vector<T*> child_pointers;
  ArrowOwned<T> dictionary;
  std::string format;
  std::string name;
  std::shared_ptr<const ArrowBuilder> data;
  std::vector<const void*> buffers;
};

template <typename T>
ArrowOwned<T> Export(T value, std::unique_ptr<Exported<T>> parts) {
  for (auto& child : parts->children) parts->child_pointers.push_back(child.get());
  value.n_children = static_cast<int64_t>(parts->children.size());
  value.children = parts->child_pointers.data();
  value.dictionary = parts->dictionary ? parts->dictionary.get() : nullptr;
  value.private_data = parts.release();
  value.release = [](T* self) {
    delete static_cast<Exported<T>*>(self->private_data);
    self->release = nullptr;
  };
  return ArrowOwned<T>(&value);
}

ArrowOwned<ArrowSchema> ExportField(Exported<ArrowSchema> field, bool nullable,
                                    bool ordered = false) {
  auto parts = std::make_unique<Exported<ArrowSchema>>(std::move(field));
  const ArrowSchema schema{.format = parts->format.c_str(),
                           .name = parts->name.c_str(),
                           .flags = (nullable ? ARROW_FLAG_NULLABLE : 0) |
                                    (ordered ? ARROW_FLAG_DICTIONARY_ORDERED : 0)};
  return Export(schema, std::move(parts));
}

ArrowOwned<ArrowArray> ExportArray(Exported<ArrowArray> contents, size_t length) {
  auto parts = std::make_unique<Exported<ArrowArray>>(std::move(contents));
  parts->buffers = parts->data ? parts->data->buffers() : std::vector<const void*>{nullptr};
  const ArrowArray array{.length = static_cast<int64_t>(length),
                         .null_count = parts->data ? parts->data->nulls() : 0,
                         .n_buffers = static_cast<int64_t>(parts->buffers.size()),
                         .buffers = parts->buffers.data()};
  return Export(array, std::move(parts));
}

std::string FormatOf(const OutputColumn& output) {
  if (!output.column.is_protected() && output.declared.dialect == Dialect::kArrow) {
    const auto format = ArrowFormat::Parse(output.declared.type);
    if (format && ArrowBuilder::Builds(*format)) return output.declared.type;
    if (format && format->kind == ArrowFormat::Kind::kBinary) return "z";
    if (format && format->kind == ArrowFormat::Kind::kDecimal) return kTextFormat;
  }
  const Column& column = output.column;
  if (column.is_protected() && column.type == ColumnType::kDuration && column.special.empty())
    return "tDu";
  switch (StorageOf(output)) {
    case Storage::kInteger:
      return "l";
    case Storage::kReal:
      return "g";
    case Storage::kBoolean:
      return "b";
    case Storage::kDate:
      return "tdD";
    case Storage::kTimestamp:
      return "tsu:";
    default:
      return kTextFormat;
  }
}

bool IsOrdered(const OutputColumn& output) {
  return output.as_codes() && MeasureOf(output) == MeasureLevel::kOrdinal;
}

/// A protected category is one if its values are text, or if it came as a category of numbers that
/// was ordered or declared.
bool IsDictionary(const OutputColumn& output, std::string_view format) {
  if (format == kTextFormat) return output.as_codes();
  return output.as_codes() && output.declared.measure != MeasureLevel::kUnknown &&
         output.declared.dialect == Dialect::kArrow && output.declared.storage != Storage::kText;
}

std::shared_ptr<ArrowBuilder> NewBuilder(std::string_view format) {
  return std::make_shared<ArrowBuilder>(*ArrowFormat::Parse(format));
}

void AddCell(ArrowBuilder& builder, std::string_view cell, const OutputColumn& output,
             const OutputLayout& layout) {
  // A NUMERIC column of SQLite may hold integers of 64 bits among its doubles.
  if (output.declared.dialect == Dialect::kSqlite && StorageOf(output) == Storage::kReal &&
      ReadInteger(cell) && !ReadExactReal(cell)) {
    FailInput(
        "column \"{}\" holds a number with more digits than a double has.\nDeclare it as INTEGER "
        "or TEXT, or write CSV or SQLite.",
        output.column.name);
  }
  if (builder.Add(cell)) return;
  if (cell == layout.missing) return builder.AddNull();
  // SQLite lets any column hold anything.
  FailInput(
      "column \"{}\" holds a cell that is not of its declared type, {}.\n"
      "Correct the input, drop the column, or write CSV.",
      output.column.name, output.declared.type);
}

/// `values` are those of a protected category, which a `dictionary` column refers to by code.
void Fill(const OutputLayout& layout, const OutputColumn& output, const OutputBlock& block,
          const ArrowBuilder* values, bool dictionary, ArrowBuilder& builder) {
  if (values == nullptr) {
    if (builder.holds_text() && !output.column.is_protected()) {
      return builder.SetText(block.text[output.index]);
    }
    for (size_t row = 0; row < block.rows(); ++row) {
      AddCell(builder, CellOf(layout, output, block, row), output, layout);
    }
    return;
  }
  const std::vector<Code>& codes = block.codes.columns[output.index];
  if (dictionary) return builder.SetIndices(codes, values->length());
  for (const Code code : codes) {
    if (code < values->length()) {
      builder.AddFrom(*values, code);
    } else {
      builder.AddNull();
    }
  }
}

using Rendered = std::shared_ptr<ArrowOwned<ArrowArray>>;

}  // namespace

ArrowOwned<ArrowSchema> CopyOfSchema(const ArrowSchema& schema) {
  Exported<ArrowSchema> field{.format = schema.format, .name = schema.name};
  for (int64_t c = 0; c < schema.n_children; ++c)
    field.children.push_back(CopyOfSchema(*schema.children[c]));
  if (schema.dictionary != nullptr) field.dictionary = CopyOfSchema(*schema.dictionary);
  return ExportField(std::move(field), (schema.flags & ARROW_FLAG_NULLABLE) != 0,
                     (schema.flags & ARROW_FLAG_DICTIONARY_ORDERED) != 0);
}

ArrowWriter::ArrowWriter(OutputLayout layout) : layout_(std::move(layout)) {
  for (const OutputColumn& output : layout_.columns) {
    formats_.push_back(FormatOf(output));
    std::shared_ptr<ArrowBuilder> values;
    if (output.as_codes()) {
      values = NewBuilder(formats_.back());
      for (const std::string& value : output.column.values)
        AddCell(*values, value, output, layout_);
    }
    values_.push_back(std::move(values));
  }
}

void ArrowWriter::Render(OutputBlock& block) const {
  block.encoded = std::make_shared<Rendered::element_type>(Encode(block));
}

void ArrowWriter::Append(const OutputBlock& block) {
  if (block.rows() > 0) Take(std::move(*std::any_cast<Rendered>(block.encoded)));
}

ArrowOwned<ArrowSchema> ArrowWriter::Describe() const {
  Exported<ArrowSchema> table{.format = "+s"};
  for (size_t c = 0; c < formats_.size(); ++c) {
    const OutputColumn& output = layout_.columns[c];
    const Column& column = output.column;
    const bool dictionary = IsDictionary(output, formats_[c]);
    Exported<ArrowSchema> field{.format = formats_[c], .name = column.name};
    if (dictionary) {
      field.format = kDictionaryIndex;
      field.dictionary = ExportField({.format = formats_[c]}, true);
    }
    table.children.push_back(ExportField(std::move(field),
                                         column.nullable || !column.is_protected(),
                                         dictionary && IsOrdered(output)));
  }
  return ExportField(std::move(table), false);
}

ArrowOwned<ArrowArray> ArrowWriter::Encode(const OutputBlock& block) const {
  Exported<ArrowArray> table;
  for (size_t c = 0; c < formats_.size(); ++c) {
    const OutputColumn& output = layout_.columns[c];
    const auto& values = values_[c];
    const bool dictionary = IsDictionary(output, formats_[c]);
    const auto builder = NewBuilder(dictionary ? kDictionaryIndex : formats_[c]);
    if (block.rows() > 0) Fill(layout_, output, block, values.get(), dictionary, *builder);
    Exported<ArrowArray> column{.data = builder};
    if (dictionary) column.dictionary = ExportArray({.data = values}, values->length());
    table.children.push_back(ExportArray(std::move(column), block.rows()));
  }
  return ExportArray(std::move(table), block.rows());
}

}  // namespace twofold
