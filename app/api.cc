#include "app/api.h"

#include <charconv>

#include "app/guard.h"
#include "app/options.h"
#include "app/page_files.h"
#include "app/refusal.h"

namespace twofold::app {
namespace {

constexpr const char* kWork = "work.json";

HttpResponse InJson(const Json& json, unsigned status = 200) {
  return {status, Compact(json), "application/json", kPageHeaders};
}

HttpResponse Refuse(unsigned status, const char* kind, const std::string& cause,
                    const std::string& remedy = "", const std::string& option = "") {
  const Json remedies = remedy.empty() ? Json::array() : Json::array({Json::array({remedy})});
  Json problem = {{"kind", kind}, {"cause", Json::array({cause})}, {"remedies", remedies}};
  if (!option.empty()) problem["options"] = Json::array({option});
  return InJson({{"problem", std::move(problem)}}, status);
}

/// "api/runs/ID" and 7 for "api/runs/7".
std::pair<std::string, uint64_t> RouteOf(std::string_view path) {
  const size_t digits = path.find_first_of("0123456789");
  if (digits == std::string_view::npos) return {std::string(path), 0};
  uint64_t id = 0;
  const char* end = std::from_chars(path.data() + digits, path.data() + path.size(), id).ptr;
  return {fmt::format("{}ID{}", path.substr(0, digits), path.substr(end - path.data())), id};
}

[[noreturn]] void RefuseUnknown() {
  throw Refusal{Refusal::Status::kUnknown, "there is nothing here."};
}

}  // namespace

Api::Api(const Folder& folder)
    : folder_(folder), releases_(folder, runs_), work_(folder.ReadOwn(kWork)) {
  if (work_.is_null()) work_ = {{"revision", 0}, {"work", Json::object()}};
}

HttpResponse Api::Answer(std::string_view path, const HttpRequest& request) {
  try {
    releases_.Update();
    const auto [route, id] = RouteOf(path);
    if (request.method == "GET") return Get(route, id);
    if (request.method != "POST") RefuseUnknown();
    return InJson(Post(route, id, ParseJson(request.body, "the request")));
  } catch (const Refusal& refusal) {
    return Refuse(static_cast<unsigned>(refusal.status),
                  refusal.status == Refusal::Status::kConflict ? "conflict" : "usage",
                  refusal.what(), refusal.remedy, refusal.option);
  } catch (const Json::exception&) {
    return Refuse(400, "usage", "a part of the request is missing, or is of the wrong type.");
  } catch (const Error& error) {
    return Refuse(error.kind() == ErrorKind::kSystem ? 500 : 400, "system", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return Refuse(400, "system",
                  fmt::format("{}: {}.", error.path1().string(), error.code().message()));
  } catch (const std::exception& error) {
    return Refuse(500, "system", error.what());
  }
}

HttpResponse Api::Get(const std::string& route, uint64_t id) {
  if (route == "api/work") {
    Json answer = work_;
    answer["folder"] = {{"name", folder_.root().filename().string()},
                        {"path", folder_.root().string()}};
    return InJson(answer);
  }
  if (route == "api/runs/ID") return InJson(runs_.State(id));
  if (route == "api/releases") return InJson({{"releases", releases_.List()}});
  if (route == "releases/ID/report.html")
    return {200, releases_.Report(id), "text/html", kFramedHeaders};
  if (route == "releases/ID/page.html")
    return {200, releases_.Page(id), "text/html", kFramedHeaders};
  const EmbeddedFile* file = FindPageFile(route.empty() ? "index.html" : route);
  if (file == nullptr) RefuseUnknown();
  return {200, std::string(file->text), file->media_type(), kPageHeaders};
}

Json Api::Post(const std::string& route, uint64_t id, const Json& body) {
  if (route == "api/work") return SaveWork(body);
  if (route == "api/files") return {{"entries", folder_.List(body.at("path"))}};
  if (route == "api/releases") return releases_.Start(body);
  if (route == "api/releases/ID/report") return {{"run", releases_.StartReport(id)}};
  if (route == "api/runs") {
    RequireFreeVerb(body.at("verb"));
    return {{"id", runs_.Start(body["verb"], CheckedOptions(body.at("options"), folder_))}};
  }
  if (route == "api/runs/ID/cancel") {
    runs_.Cancel(id);
  } else if (route == "api/schema") {
    const std::string path = body.at("path");
    if (!path.ends_with(".toml"))
      throw Refusal{Refusal::Status::kForbidden,
                    "the name of a schema’s file must end in “.toml”."};
    releases_.RequireUnpublished(folder_.Inside(path));
    folder_.Save(path, body.at("text").get<std::string>(), body.value("replace", false));
  } else {
    RefuseUnknown();
  }
  return Json::object();
}

Json Api::SaveWork(const Json& body) {
  const uint64_t revision = work_.at("revision");
  if (body.at("revision") != revision) {
    throw Refusal{Refusal::Status::kConflict,
                  "the work was changed in another tab, so your last change was not made.",
                  "This tab now shows the latest work."};
  }
  Json next = {{"revision", revision + 1}, {"work", body.at("work")}};
  folder_.WriteOwn(kWork, Compact(next));
  work_ = std::move(next);
  return {{"revision", revision + 1}};
}

void Api::Tidy() {
  try {
    releases_.Update();
  } catch (const std::exception&) {
    // The record could not be saved. The next start completes it from the receipt.
    return;
  }
  runs_.Prune();
}

void Api::Stop() {
  runs_.CancelAllAndWait();
  Tidy();
}

}  // namespace twofold::app
