#pragma once

#include <string_view>

namespace twofold {

// What the names of columns say about keys, in any letter case and with any separators.

/// Whether `column` is called after `table`: "patient_id" or "Patient" after "patients".
[[nodiscard]] bool IsNamedAfter(std::string_view column, std::string_view table);

/// Whether `column` is what other tables would call the column `key` of `table`: the same name, if
/// that is more telling than "id", or the table's name and a word such as "id".
[[nodiscard]] bool IsNamedAsKey(std::string_view column, std::string_view table,
                                std::string_view key);

/// Whether `table` is among the words of `column`, as in "from_account".
[[nodiscard]] bool Mentions(std::string_view column, std::string_view table);

/// Whether the name of a table, or of its key, is that of a kind of person.
[[nodiscard]] bool IsNamedAsPeople(std::string_view table, std::string_view key);

}  // namespace twofold
