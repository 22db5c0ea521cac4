#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/draft/profile.h"

namespace twofold {

/// What a column's name suggests, from least to most identifying.
enum class NameHint {
  kNone,
  kCode,      ///< "zip", "icd_code": its numbers are labels.
  kName,      ///< "surname", "address".
  kId,        ///< "visit_id": it identifies something.
  kPersonId,  ///< "patient_nbr", "id", "email".
};

/// The words of a name, folded: "PatientID" and "patient_id" both give "patient" and "id".
[[nodiscard]] std::vector<std::string> NameWords(std::string_view name);

[[nodiscard]] NameHint HintOf(std::string_view name);

[[nodiscard]] bool IsEmailAddress(std::string_view cell);

/// An e-mail, web, IP or hardware address.
[[nodiscard]] bool IsAddress(std::string_view cell);

/// Whether a cell is as long as a sentence.
[[nodiscard]] bool IsWordy(std::string_view cell);

/// What a column looks like, such as "an identifier" or "free text", if no list may show it.
/// `measures` says that its cells are numbers. Those that measure something are publishable,
/// however many they are.
[[nodiscard]] std::optional<std::string_view> Unpublishable(std::string_view name,
                                                            const ColumnProfile& profile,
                                                            const Notation& notation,
                                                            bool measures);

}  // namespace twofold
