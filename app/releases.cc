#include "app/releases.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "app/options.h"
#include "app/refusal.h"
#include "files/small_file.h"

namespace twofold::app {
namespace {

constexpr const char* kRecords = "releases.json";
constexpr const char* kReportEnding = ".private-report.html";

/// The schema as it was at the release, which the report needs whatever becomes of its file.
std::string SchemaCopy(const Json& record) {
  return fmt::format("schema-{}.toml", record.at("id").get<uint64_t>());
}

std::string ReceiptPath(const Json& record) {
  return record.at("options").at("output").get<std::string>() + ".receipt.json";
}

[[noreturn]] void RefuseConflict(const std::string& cause, const std::string& remedy) {
  throw Refusal{Refusal::Status::kConflict, cause, remedy};
}

/// Whether `path` is `outer` or lies below it. Neither need exist.
bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& outer) {
  const std::filesystem::path whole = weakly_canonical(absolute(path));
  const std::filesystem::path around = weakly_canonical(absolute(outer));
  return std::ranges::mismatch(around, whole).in1 == around.end();
}

/// Removes a release's folder, unless it holds more than what a killed run had staged.
void RemoveUnfinished(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().filename().native().starts_with(".twofold-"))
      std::filesystem::remove_all(entry, ignored);
  }
  std::filesystem::remove(folder, ignored);
}

/// The files in a folder and below it, by their paths from there.
std::set<std::string> FilesBelow(const std::filesystem::path& folder) {
  std::set<std::string> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    if (!entry.is_directory(ignored)) files.insert(entry.path().lexically_relative(folder));
  }
  return files;
}

}  // namespace

Releases::Releases(const Folder& folder, Runs& runs)
    : folder_(folder), runs_(runs), records_(folder.ReadOwn(kRecords)) {
  if (records_.is_null()) records_ = Json::array();
  if (records_.empty() || records_.back().at("state") != "running") return;
  Json& record = records_.back();
  if (!Conclude()) {
    record["state"] = "stopped";
    const std::string ledger = folder_.Inside(record.at("options").at("ledger"));
    std::error_code ignored;
    if (record.at("first_in_ledger") && std::filesystem::is_empty(ledger, ignored))
      std::filesystem::remove(ledger);
  }
  Save();
}

void Releases::Save() const { folder_.WriteOwn(kRecords, FormatJson(records_)); }

const Json& Releases::Find(uint64_t id) const {
  const auto found = std::find_if(records_.begin(), records_.end(), [&](const Json& record) {
    return record.at("id") == id && record.at("state") == "done";
  });
  if (found == records_.end())
    throw Refusal{Refusal::Status::kUnknown, "there is no such release."};
  return *found;
}

Json Releases::List() const {
  Json all = records_;
  for (Json& record : all) {
    if (record.at("state") == "running") record["run"] = run_;
    try {
      record["files"] = FilesBelow(folder_.Inside(record.at("folder")));
      record["reported"] = std::filesystem::exists(folder_.Inside(record.at("report")));
    } catch (const Refusal&) {
      // A link has taken the place of the folder, which is as if it were gone.
      record.update({{"files", Json::array()}, {"reported", false}});
    }
  }
  return all;
}

void Releases::RequireUnpublished(const std::string& path) const {
  for (const Json& record : records_) {
    const std::string published = record.at("folder");
    if (!std::filesystem::exists(published) || !IsWithin(path, published)) continue;
    throw Refusal{Refusal::Status::kForbidden,
                  fmt::format("{} is in a folder that is meant to be published.", path),
                  "Choose another name."};
  }
}

std::string Releases::NewFolder(const std::string& path, const std::string& ledger) const try {
  const std::string remedy = "Choose another name for the folder.";
  std::string name = folder_.Inside(path);
  while (name.ends_with('/') || name.ends_with("/.")) name.pop_back();
  for (const std::string& made : {name, folder_.Inside(name + kReportEnding)}) {
    if (std::filesystem::exists(made))
      RefuseConflict(fmt::format("{} exists already.", made), remedy);
    if (IsWithin(ledger, made))
      RefuseConflict(fmt::format("{} is the place of the ledger.", made), remedy);
  }
  const std::filesystem::path parent = std::filesystem::path(name).parent_path();
  if (!parent.empty() && !std::filesystem::is_directory(parent))
    RefuseConflict(fmt::format("there is no folder {} to make it in.", parent.string()), remedy);
  RequireUnpublished(name);
  return name;
} catch (Refusal& refusal) {
  refusal.option = "output";
  throw;
}

Json Releases::Start(const Json& order) {
  const uint64_t latest = records_.empty() ? 0 : records_.back().at("id").get<uint64_t>();
  if (run_ != 0 || order.at("latest") != latest) {
    RefuseConflict("another release was started meanwhile, perhaps in another tab.",
                   "Look at it and at the ledger before you release again.");
  }
  Json options = CheckedOptions(order.at("options"), folder_);
  const std::string schema = options.at("schema");
  const std::string text = order.at("text");
  if (ReadSmallFile(schema, kMostBytes) != text)
    RefuseConflict(fmt::format("{} was changed meanwhile.", schema), "Try again.");
  RequireUnpublished(options.at("ledger"));
  const std::string name = NewFolder(order.at("folder"), options.at("ledger"));
  const std::filesystem::path table = order.at("table").get<std::string>();
  if (table.empty() || table != table.filename())
    throw Refusal{Refusal::Status::kForbidden, "the table’s name must be that of a file."};
  options["output"] = folder_.Inside(name / table);
  options["html"] = name + "/about.html";
  const Json record = {
      {"id", latest + 1},
      {"state", "running"},
      {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
      {"folder", name},
      {"report", name + kReportEnding},
      {"first_in_ledger", !std::filesystem::exists(options.at("ledger").get<std::string>())},
      {"options", options}};
  folder_.WriteOwn(SchemaCopy(record), text);
  if (mkdir(name.c_str(), ACCESSPERMS) != 0) FailErrno("cannot create " + name);
  records_.push_back(record);
  try {
    Save();
    run_ = runs_.Start("release", options, /*lasting=*/true);
  } catch (...) {
    records_.erase(records_.size() - 1);
    RemoveUnfinished(name);
    throw;
  }
  return {{"id", latest + 1}, {"run", run_}};
}

bool Releases::Conclude() {
  Json& record = records_.back();
  const std::string receipt = folder_.Inside(ReceiptPath(record));
  if (!std::filesystem::exists(receipt)) {
    RemoveUnfinished(folder_.Inside(record.at("folder")));
    std::filesystem::remove(folder_.Own(SchemaCopy(record)));
    return false;
  }
  const Json whole = ParseJson(ReadSmallFile(receipt, kMostBytes), receipt);
  record["state"] = "done";
  for (const char* key : {"epsilon_per_person", "delta", "unit", "tables", "sha256"})
    record["receipt"][key] = whole.value(key, Json());
  return true;
}

void Releases::Update() {
  if (run_ == 0 || runs_.IsRunning(run_)) return;
  records_.back()["notes"] = runs_.State(std::exchange(run_, 0)).at("notes");
  if (!Conclude()) records_.erase(records_.size() - 1);
  Save();
}

uint64_t Releases::StartReport(uint64_t id) {
  if (runs_.IsRunning(report_runs_[id])) return report_runs_[id];
  const Json& record = Find(id);
  // What is left are the options for reading the original.
  Json options = record.at("options");
  for (const char* key : {"data", "output", "html", "schema", "epsilon", "trust", "ledger"})
    options.erase(key);
  options = CheckedOptions(options, folder_);
  options.update({{"original", folder_.TableInside(record["options"].at("data"))},
                  {"released", folder_.TableInside(record["options"].at("output"))},
                  {"receipt", folder_.Inside(ReceiptPath(record))},
                  {"schema", folder_.Own(SchemaCopy(record)).string()},
                  {"html", folder_.Inside(record.at("report"))}});
  return report_runs_[id] = runs_.Start("evaluate", options, /*lasting=*/true);
}

std::string Releases::Report(uint64_t id) const {
  return ReadSmallFile(folder_.Inside(Find(id).at("report")), kMostBytes);
}

std::string Releases::Page(uint64_t id) const {
  return ReadSmallFile(folder_.Inside(Find(id).at("options").at("html")), kMostBytes);
}

}  // namespace twofold::app
