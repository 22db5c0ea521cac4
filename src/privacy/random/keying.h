#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "privacy/random/key.h"

namespace twofold {

// Every derivation from an owner's key is here. A key repeats its noise or is refused, so none of
// them may change unless verbs/key_check.cc refuses the keys that it would affect.

/// Where the noise came from.
enum class Randomness {
  kFresh,
  kKeyed,      ///< From a key and the whole input.
  kKeyedById,  ///< From a key and each person's id and values.
  kCollected,  ///< Drawn elsewhere, by whoever made the reports.
};

/// Which version made a key, as far as that decides the noise that it has given.
enum class KeyAge {
  kVersion1,  ///< A key of format 1.
  kBefore2,   ///< A key of format 2 that names no version.
  kCurrent,
};

/// What the noise should follow from: the operating system, a key and the whole input, or a key
/// and each person's `id`.
struct Keying {
  std::optional<Key> key;
  std::optional<std::string> id;
  KeyAge age = KeyAge::kCurrent;

  [[nodiscard]] Randomness randomness() const {
    return id ? Randomness::kKeyedById : key ? Randomness::kKeyed : Randomness::kFresh;
  }
};

enum class InputKind { kOneTable, kLinkedTables };

/// The keys of one run. None of them tells anything of the others.
class RunKeys {
 public:
  /// From the operating system.
  RunKeys() : run_(Key::Fresh()) {}
  /// From an owner's key and a `digest` of the input. The same random bits on changed data would
  /// reveal both versions, so any change to the input gives other keys.
  RunKeys(const Key& owner, InputKind kind, std::string_view plan_id, const Key& digest);

  /// For the noise in reports.
  [[nodiscard]] Key reports() const { return run_.Derive("randomize"); }
  /// For the noise in a curator's tables, through TablesKey.
  [[nodiscard]] Key tables() const { return run_.Derive("measure"); }
  /// For sampling the kept cells from which a curator's tables take their values.
  [[nodiscard]] Key kept_sample() const { return run_.Derive("kept"); }
  /// For picking one of a person's several rows.
  [[nodiscard]] Key picks() const { return run_.Derive("pick"); }
  /// For the steps after the privacy boundary.
  [[nodiscard]] Key after() const { return run_.Derive("restore"); }

 private:
  Key run_;
};

/// The key from which one person's reports follow in every wave.
[[nodiscard]] Key PersonKey(const Key& owner, std::string_view plan_id, std::string_view id);

/// The key of the noise on these counts. An option can change the counts of an unchanged input,
/// such as the decimal mark of a kept column, so the noise follows from the counts themselves.
[[nodiscard]] Key TablesKey(const Key& key, std::string_view plan_id,
                            const std::vector<std::vector<uint64_t>>& counts);

}  // namespace twofold
