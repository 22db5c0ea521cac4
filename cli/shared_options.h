#pragma once

#include "command.h"
#include "twofold/grouping.h"
#include "twofold/options.h"

namespace twofold::cli {

// Groups of options that several verbs take. Each starts a section of the help.

void AddBudget(Command& command, Budget& budget);
void AddRoles(Command& command, Roles& roles);
void AddUnit(Command& command, std::optional<std::string>& unit);
void AddPeople(Command& command, std::optional<std::string>& unit, Grouping& grouping);
void AddReading(Command& command, ReadOptions& options);
/// All but --force, which every verb that writes declares itself.
void AddWriting(Command& command, WriteOptions& options);

}  // namespace twofold::cli
