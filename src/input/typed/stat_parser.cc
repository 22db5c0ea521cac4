#include "input/typed/stat_parser.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "formats/typed/stat_codes.h"

namespace twofold {
namespace {

/// What the handlers of one pass share.
struct Pass {
  std::exception_ptr failure;
  const std::function<void(readstat_variable_t*, readstat_value_t)>* take = nullptr;
  StatDescription file;
  /// Label sets may come before or after the columns that name them.
  std::vector<std::string> set_names;
  LabelSets sets;
};

/// An exception must not pass through ReadStat, which is C.
template <typename Action>
int Handle(void* context, Action action) noexcept {
  Pass& pass = *static_cast<Pass*>(context);
  try {
    action(pass);
    return READSTAT_HANDLER_OK;
  } catch (...) {
    pass.failure = std::current_exception();
    return READSTAT_HANDLER_ABORT;
  }
}

std::string Text(const char* text) { return text == nullptr ? "" : text; }

std::string CodeOf(readstat_value_t value) {
  std::string code;
  SpellCode(value, code);
  return code;
}

ColumnInfo Declare(const readstat_variable_t* variable) {
  ColumnInfo column{.name = Text(readstat_variable_get_name(variable)),
                    .format = Text(readstat_variable_get_format(variable)),
                    .label = Text(readstat_variable_get_label(variable)),
                    .measure = static_cast<MeasureLevel>(readstat_variable_get_measure(variable))};
  const readstat_type_t type = readstat_variable_get_type(variable);
  if (readstat_type_class(type) == READSTAT_TYPE_CLASS_STRING) {
    column.type = kStringType;
  } else if (type == READSTAT_TYPE_FLOAT || type == READSTAT_TYPE_DOUBLE) {
    column.type = type == READSTAT_TYPE_FLOAT ? "float" : "double";
    column.storage = Storage::kReal;
  } else {
    column.type = "integer";
    column.storage = Storage::kInteger;
  }
  for (int i = 0; i < readstat_variable_get_missing_ranges_count(variable); ++i) {
    MissingRange& range = column.missing.emplace_back(
        MissingRange{CodeOf(readstat_variable_get_missing_range_lo(variable, i)),
                     CodeOf(readstat_variable_get_missing_range_hi(variable, i))});
    // SPSS 21 and later write LO as the lowest double, which is also their missing value. ReadStat
    // takes it for that, and then finds no code in the range.
    if (column.type == kStringType || !range.low.empty() || range.high.empty()) continue;
    SpellReal(-HUGE_VAL, range.low);
    column.read_otherwise_before = true;
  }
  return column;
}

int OnMetadata(readstat_metadata_t* metadata, void* context) {
  return Handle(context, [&](Pass& pass) {
    pass.file.rows = std::max(readstat_get_row_count(metadata), 0);
    pass.file.version = readstat_get_file_format_version(metadata);
  });
}

int OnVariable(int /*index*/, readstat_variable_t* variable, const char* set, void* context) {
  return Handle(context, [&](Pass& pass) {
    pass.file.table.columns.push_back(Declare(variable));
    pass.file.widths.push_back(readstat_variable_get_storage_width(variable));
    pass.set_names.push_back(Text(set));
  });
}

int OnLabel(const char* set, readstat_value_t value, const char* label, void* context) {
  return Handle(context,
                [&](Pass& pass) { pass.sets[Text(set)].push_back({CodeOf(value), Text(label)}); });
}

int OnValue(int /*row*/, readstat_variable_t* variable, readstat_value_t value, void* context) {
  return Handle(context, [&](Pass& pass) { (*pass.take)(variable, value); });
}

/// ReadStat's longer messages quote values. They go to an error handler, and none is set.
void Check(readstat_error_t error, const StatParser& file) {
  switch (error) {
    case READSTAT_OK:
      return;
    case READSTAT_ERROR_UNSUPPORTED_CHARSET:
      if (file.encoding)
        FailUsage("{}: \"{}\" is not a known encoding.", Option("encoding"), *file.encoding);
      [[fallthrough]];
    case READSTAT_ERROR_CONVERT:
    case READSTAT_ERROR_CONVERT_BAD_STRING:
    case READSTAT_ERROR_CONVERT_SHORT_STRING:
      FailInput(In(file.path), "its text is not in the encoding expected.\nName it with {}.",
                Option("encoding"));
    default:
      FailInput(In(file.path), "not a file of {}, or a damaged one ({}).",
                PackageName(DialectOf(file.format)), readstat_error_message(error));
  }
}

using Parse = readstat_error_t (*)(readstat_parser_t*, const char*, void*);

Parse ParseOf(Format format) {
  if (format == Format::kSas) return readstat_parse_sas7bdat;
  if (format == Format::kSasTransport) return readstat_parse_xport;
  return format == Format::kStata ? readstat_parse_dta : readstat_parse_sav;
}

void Run(const StatParser& file, Parse parse, Pass& pass) {
  const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser(
      readstat_parser_init(), readstat_parser_free);
  if (file.encoding) readstat_set_file_character_encoding(parser.get(), file.encoding->c_str());
  readstat_set_variable_handler(parser.get(), OnVariable);
  if (pass.take != nullptr) {
    readstat_set_value_handler(parser.get(), OnValue);
  } else {
    readstat_set_metadata_handler(parser.get(), OnMetadata);
    readstat_set_value_label_handler(parser.get(), OnLabel);
  }
  const readstat_error_t error = parse(parser.get(), file.path.c_str(), &pass);
  if (pass.failure) std::rethrow_exception(pass.failure);
  Check(error, file);
}

}  // namespace

StatDescription StatParser::Describe() const {
  Pass pass;
  Run(*this, ParseOf(format), pass);
  pass.file.table.source = path;
  for (size_t c = 0; c < pass.set_names.size(); ++c) {
    ColumnInfo& column = pass.file.table.columns[c];
    column.dialect = DialectOf(format);
    if (!pass.set_names[c].empty()) column.value_labels = pass.sets[pass.set_names[c]];
  }
  return std::move(pass.file);
}

LabelSets StatParser::ReadCatalogue() const {
  Pass pass;
  Run(*this, readstat_parse_sas7bcat, pass);
  return std::move(pass.sets);
}

void StatParser::ReadValues(
    const std::function<void(readstat_variable_t*, readstat_value_t)>& take) const {
  Pass pass{.take = &take};
  Run(*this, ParseOf(format), pass);
}

void SpellCode(readstat_value_t value, std::string& out) {
  if (readstat_value_is_tagged_missing(value) != 0) {
    out += '.';
    out += AsciiLower(std::string(1, readstat_value_tag(value)));
  } else if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
    if (const char* text = readstat_string_value(value)) out += text;
  } else if (readstat_value_is_system_missing(value) == 0) {
    const double number = readstat_double_value(value);
    // Whole floats are spelled in full, to match the codes of labels.
    const bool fraction =
        readstat_value_type(value) == READSTAT_TYPE_FLOAT && std::abs(number) < 1e6;
    if (fraction) return SpellReal(readstat_float_value(value), out);
    SpellReal(number, out);
  }
}

}  // namespace twofold
