#include "verbs/model_steps.h"

#include "base/json.h"
#include "schema/schema_io.h"
#include "steps/fit/model_io.h"
#include "steps/plan/make_plan.h"

namespace twofold {

Plan PlanCollection(Schema schema, const Roles& roles, const Budget& budget, Monitor& monitor) {
  ApplyRoles(roles, schema);
  WarnOfDomains(schema, /*drafted=*/false, monitor);
  return MakePlan(std::move(schema), budget);
}

Key RestoreKey(const Key& key, const Model& model) {
  return Hasher(key).Add("restore").Add(ModelToJson(model).dump()).Finish();
}

}  // namespace twofold
