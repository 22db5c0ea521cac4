#include "base/names.h"

#include <array>

#include "base/fail.h"

namespace twofold {
namespace {

constexpr std::array<std::string_view, 4> kMethods = {"joint", "secondary", "invariant", "uniform"};
constexpr std::array<std::string_view, 3> kRoles = {"protect", "keep", "drop"};
constexpr std::array<std::string_view, 3> kDateOrders = {"ymd", "dmy", "mdy"};

}  // namespace

std::string_view Name(Method method) { return kMethods.at(static_cast<size_t>(method)); }
std::string_view Name(Trust trust) { return trust == Trust::kCurator ? "curator" : "nobody"; }
std::string_view Name(Role role) { return kRoles.at(static_cast<size_t>(role)); }
std::string_view Name(DateOrder order) { return kDateOrders.at(static_cast<size_t>(order)); }

Method ParseMethod(std::string_view name) {
  for (size_t i = 0; i < kMethods.size(); ++i) {
    if (kMethods[i] == name) return static_cast<Method>(i);
  }
  FailUsage("{} takes joint, secondary, invariant or uniform, not \"{}\".", Option("method"), name);
}

Trust ParseTrust(std::string_view name) {
  if (name == "nobody") return Trust::kNobody;
  if (name == "curator") return Trust::kCurator;
  FailUsage("{} takes nobody or curator, not \"{}\".", Option("trust"), name);
}

Role ParseRest(std::string_view name) {
  if (name == "keep") return Role::kKeep;
  if (name == "drop") return Role::kDrop;
  FailUsage("{} takes keep or drop, not \"{}\".", Option("rest"), name);
}

DateOrder ParseDateOrder(std::string_view name) {
  if (name == "ymd") return DateOrder::kYearMonthDay;
  if (name == "dmy") return DateOrder::kDayMonthYear;
  if (name == "mdy") return DateOrder::kMonthDayYear;
  FailUsage("{} takes ymd, dmy or mdy, not \"{}\".", Option("date-order"), name);
}

std::string Counted(uint64_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun)
                        : fmt::format("{} {}", digits, plural);
}

}  // namespace twofold
