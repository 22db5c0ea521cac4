// Reads any bytes as a schema. What is accepted must survive the form in which plans carry it,
// and must give any cell a code that its column has, or none.

#include <cstdint>
#include <cstdlib>
#include <tuple>

#include "base/json.h"
#include "formats/typed/schema_codebook.h"
#include "schema/encoder.h"
#include "schema/schema_io.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  twofold::Schema schema;
  try {
    schema = twofold::ParseSchema({reinterpret_cast<const char*>(data), size}, "fuzz");
  } catch (const twofold::Error& error) {
    if (error.kind() != twofold::ErrorKind::kInput) throw;
    return 0;
  }
  const twofold::Json stored = twofold::SchemaToJson(schema);
  if (twofold::SchemaToJson(twofold::SchemaFromJson(stored, "fuzz")) != stored) std::abort();
  for (const twofold::Column& column : schema.columns) {
    if (!column.coded()) continue;
    std::ignore = twofold::CodebookOf(column);
    const twofold::Encoder encoder(column, schema.missing, {.typed = size % 2 == 0});
    for (const char* cell : {"", "I21", "401.9", "-9", "01", "2024-02-29 09:05:00", "26:05:00"}) {
      const std::optional<twofold::Code> code = encoder.Encode(cell);
      if (code && *code >= column.size()) std::abort();
    }
  }
  return 0;
}
