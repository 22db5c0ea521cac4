#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a column's name suggests, which is public, and what one cell looks like.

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

/// Whether a column's name says that it holds people's names, unlike "country_name".
[[nodiscard]] bool NamesPeople(std::string_view name);

[[nodiscard]] bool NamesBirth(std::string_view name);

/// Whether cells such as 1:30 are lengths of time in a column of this name.
[[nodiscard]] bool NamesDuration(std::string_view name);

}  // namespace twofold
