#include "output/tables/stat_names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <unordered_set>

#include "formats/typed/spelling.h"

namespace twofold {
namespace {

bool IsReserved(const std::string& name, Dialect dialect) {
  constexpr std::string_view kStata =
      " _all _b byte _coef _cons double float if in int long _n _N _pi _pred _rc _skip strL using "
      "with ";
  constexpr std::string_view kSpss = " all and by eq ge gt le lt ne not or to with ";
  if (dialect == Dialect::kSpss) return kSpss.find(" " + AsciiLower(name) + " ") != kSpss.npos;
  return kStata.find(" " + name + " ") != kStata.npos;
}

/// At most `spare` fewer characters than the package allows: 32 in Stata, 64 bytes in SPSS.
std::string Allowed(std::string_view name, Dialect dialect, size_t spare) {
  const bool stata = dialect == Dialect::kStata;
  std::string allowed;
  for (size_t count = 0; !name.empty() && (!stata || count + spare < 32); ++count) {
    utf8proc_int32_t point = 0;
    const size_t size = std::max<utf8proc_ssize_t>(
        1, utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                            static_cast<utf8proc_ssize_t>(name.size()), &point));
    const utf8proc_category_t category = utf8proc_category(point);
    const bool letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    const bool inner = (point >= '0' && point <= '9') || point == '_' ||
                       (!stata && point == '.' && name.size() > 1);
    if (count == 0 && !letter && !(stata && point == '_')) {
      allowed += 'v';
      ++count;
    }
    allowed += letter || inner ? name.substr(0, size) : "_";
    name.remove_prefix(size);
  }
  if (allowed.empty()) allowed = "v";
  // Stata keeps "str1", "str2" and so on for its types.
  const bool type = stata && allowed.starts_with("str") && allowed.size() > 3 &&
                    allowed[3] >= '0' && allowed[3] <= '9';
  if (type || IsReserved(allowed, dialect)) return Allowed("v_" + allowed, dialect, spare);
  return std::string(stata ? allowed : Utf8Prefix(allowed, 64 - spare));
}

}  // namespace

std::vector<std::string> VariableNames(const std::vector<std::string>& names, Dialect dialect) {
  std::unordered_set<std::string> taken;
  const auto take = [&](const std::string& name) {
    return taken.insert(dialect == Dialect::kSpss ? AsciiLower(name) : name).second;
  };
  std::vector<std::string> chosen(names.size());
  for (size_t c = 0; c < names.size(); ++c) {
    if (Allowed(names[c], dialect, 0) == names[c] && take(names[c])) chosen[c] = names[c];
  }
  for (size_t c = 0; c < names.size(); ++c) {
    // A column's own number resolves almost every clash at the first try.
    for (size_t number = c; chosen[c].empty(); ++number) {
      const std::string suffix = number == c ? "" : "_" + std::to_string(number);
      const std::string name = Allowed(names[c], dialect, suffix.size()) + suffix;
      if (take(name)) chosen[c] = name;
    }
  }
  return chosen;
}

void ShortNames::StandIn(readstat_variable_t* variable) {
  // A segment's name is the first five bytes and one more.
  const std::string name = fmt::format("V{:04X}", names_.size());
  names_.emplace_back(variable, variable->name);
  std::ranges::copy(name + '\0', variable->name);
}

void ShortNames::Restore() {
  for (const auto& [variable, name] : names_) std::ranges::copy(name + '\0', variable->name);
  names_.clear();
}

}  // namespace twofold
