#include "verbs/run.h"

#include <stdexcept>
#include <utility>

#include "verbs/delivery.h"

namespace twofold {

void Request::Set(std::string_view name, Value value) {
  const OptionRow* row = verb_->Find(name);
  if (row == nullptr) throw std::logic_error(fmt::format("{} takes no {}", verb_->name, name));
  if (row->check != nullptr) row->check(std::get<std::string>(value));
  values_[row->name] = std::move(value);
}

const Request::Value* Request::Find(std::string_view name) const {
  const auto found = values_.find(OptionNamed(name).name);
  return found == values_.end() ? nullptr : &found->second;
}

Result Run(const Request& request, Context& context) {
  for (const OptionRow* row : request.verb().rows()) {
    const bool optional =
        row->is_optional() || (row->need == Need::kInProgram && context.in_memory);
    if (!optional && !request.Has(row->name)) FailUsage("{} is required.", Option(row->name));
  }
  const Job job(request, context);
  Delivery result(job);
  try {
    request.verb().run(job, result);
  } catch (const Error& error) {
    Message message = error.message();
    std::erase_if(message.remedies, [&](const Phrase& remedy) { return !job.CanFollow(remedy); });
    throw Error(error.kind(), std::move(message));
  }
  result.Commit();
  return std::move(static_cast<Result&>(result));
}

}  // namespace twofold
