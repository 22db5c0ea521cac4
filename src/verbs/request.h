#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/table_info.h"
#include "formats/typed/arrow_abi.h"
#include "verbs/options.h"

namespace twofold {

/// The contents of a file, which the caller keeps alive.
struct Bytes {
  std::string_view data;
};

/// A table in memory. It may be opened several times.
struct ArrowTable {
  std::function<ArrowOwned<ArrowArrayStream>()> open;
  /// 0 if that is unknown.
  uint64_t rows = 0;
  /// What the caller declares of some columns. See ReadFrame.
  std::vector<ColumnInfo> codebook;
};

/// Linked tables by name.
using ArrowTables = std::map<std::string, ArrowTable>;

/// Each part is a file or folder, or the contents of a file of reports or of a tally.
using ReportParts = std::vector<std::variant<std::filesystem::path, Bytes>>;

/// A verb and the options that were given to it, by their names in options.cc.
class Request {
 public:
  /// OptionType says which of these an option takes.
  using Value = std::variant<bool, double, size_t, std::string, std::vector<std::string>,
                             std::filesystem::path, Bytes, ArrowTable, ArrowTables, ReportParts>;

  explicit Request(const Verb& verb) : verb_(&verb) {}

  [[nodiscard]] const Verb& verb() const { return *verb_; }

  /// Runs the check of the option's row. The verb must have the option.
  void Set(std::string_view name, Value value);

  [[nodiscard]] bool Has(std::string_view name) const { return Find(name) != nullptr; }

  /// Nothing if the option was not given, or was given as another type.
  template <typename T>
  [[nodiscard]] std::optional<T> Get(std::string_view name) const {
    const T* value = std::get_if<T>(Find(name));
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }

  [[nodiscard]] bool On(std::string_view name) const { return Get<bool>(name).value_or(false); }
  [[nodiscard]] auto Number(std::string_view name) const { return Get<double>(name); }
  [[nodiscard]] auto Count(std::string_view name) const { return Get<size_t>(name); }
  [[nodiscard]] auto Text(std::string_view name) const { return Get<std::string>(name); }
  [[nodiscard]] auto Path(std::string_view name) const { return Get<std::filesystem::path>(name); }
  [[nodiscard]] std::vector<std::string> Names(std::string_view name) const {
    return Get<std::vector<std::string>>(name).value_or(std::vector<std::string>());
  }

 private:
  [[nodiscard]] const Value* Find(std::string_view name) const;

  const Verb* verb_;
  std::map<std::string_view, Value> values_;
};

}  // namespace twofold
