// Reads any bytes as a cell of each type. What is read must survive its canonical spelling, and
// discovery must count its person once at most in each table.

#include <cstdint>
#include <cstdlib>
#include <numeric>

#include "base/text.h"
#include "boundary/discovery/shape.h"
#include "formats/typed/arrow_format.h"
#include "formats/typed/time_zone.h"
#include "schema/scalar.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

void CheckTypes(std::string_view text, const Notation& notation, int digits) {
  Shape shape(2000);
  if (!Trim(text).empty()) shape.Add(Trim(text), 1);
  for (const auto& table :
       {shape.kinds(), shape.marks(), shape.decimals('.'), shape.decimals(','), shape.orders()}) {
    if (std::reduce(table.begin(), table.end()) > 1) std::abort();
  }
  using enum ColumnType;
  for (const ColumnType type : {kInteger, kDecimal, kDate, kMonth, kTime, kTimestamp, kDuration}) {
    const Column column{.type = type, .bins = {0, 100}, .digits = type == kDecimal ? digits : 0};
    const std::optional<int64_t> units = ParseUnits(text, column, notation);
    const std::string spelled = units ? FormatUnits(*units, column) : "";
    if (units && ParseUnits(spelled, column, {}) != units) std::abort();
    if (type == kTimestamp) continue;
    uint64_t people = 0;
    for (const auto& point : shape.On({type, column.digits, notation.decimal, notation.date_order}))
      people += point.second;
    if (people > 1) std::abort();
  }
}

void CheckTyped(std::string_view text) {
  const std::optional<std::string> typed = TypedReading(Trim(text));
  if (typed && typed->empty()) std::abort();
  const std::optional<ArrowFormat> format = ArrowFormat::Parse(text);
  if (format && format->zone != nullptr && ArrowFormat::ZoneName(text).empty()) std::abort();
  const TimeZone& zone = *FindTimeZone("Europe/Berlin");
  const std::optional<Instant> instant = ReadInZone(text, zone);
  constexpr int64_t kMillennium = 365'000 * kSecondsPerDay;
  if (!instant || std::abs(instant->seconds) > kMillennium) return;
  std::string spelled;
  SpellInZone(*instant, zone, spelled);
  const std::optional<Instant> again = ReadInZone(spelled, zone);
  if (again && again->seconds != instant->seconds) std::abort();
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  twofold::Notation notation{.decimal = (data[0] & 4) != 0 ? ',' : '.'};
  if (data[0] % 4 < 3) notation.date_order = static_cast<twofold::DateOrder>(data[0] % 4);
  twofold::CheckTypes(text, notation, 1 + data[0] / 8 % twofold::kMaxDigits);
  twofold::CheckTyped(text);
  return 0;
}
