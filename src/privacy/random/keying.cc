#include "privacy/random/keying.h"

namespace twofold {

RunKeys::RunKeys(const Key& owner, InputKind kind, std::string_view plan_id, const Key& digest)
    : run_(Hasher(owner)
               .Add(kind == InputKind::kOneTable ? "run" : "linked run")
               .Add(plan_id)
               .Add(ToHex(digest.bytes()))
               .Finish()) {}

Key PersonKey(const Key& owner, std::string_view plan_id, std::string_view id) {
  return Hasher(owner).Add("person").Add(plan_id).Add(id).Finish();
}

Key TablesKey(const Key& key, std::string_view plan_id,
              const std::vector<std::vector<uint64_t>>& counts) {
  Hasher hasher(key);
  hasher.Add(plan_id);
  for (const std::vector<uint64_t>& table : counts) hasher.Add(table);
  return hasher.Finish();
}

}  // namespace twofold
