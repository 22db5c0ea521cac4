// Reads any bytes as a schema. What is accepted must survive the form in which plans carry it.

#include <cstdint>
#include <cstdlib>

#include "base/json.h"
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
  return 0;
}
