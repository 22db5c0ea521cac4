#include "steps/collect/report_source.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/fail.h"
#include "base/json.h"
#include "base/text.h"
#include "files/small_file.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

/// Spark leaves a list of the parts that it wrote. A copy of its folder must have them all.
void RequireListedParts(const fs::path& folder) {
  constexpr size_t kMaxListBytes = size_t{64} << 20;
  const fs::path list = folder / "_parts.json";
  std::error_code ignored;
  if (!fs::exists(list, ignored)) return;
  const Json json = ParseJson(ReadSmallFile(list, kMaxListBytes), list.string());
  const std::string lost = ReadStored(json, "parts", list.string(), [&] {
    for (const Json& part : json.at("parts")) {
      std::string name = part.at("name");
      if (part.at("bytes") != fs::file_size(folder / fs::path(name).filename(), ignored))
        return name;
    }
    return std::string();
  });
  if (lost.empty()) return;
  FailInput(In(folder.string()),
            "the part {} is missing or changed, so people would be lost.\nRestore the folder.",
            Quoted(lost));
}

void AddFolder(const fs::path& folder, std::vector<fs::path>& files) {
  RequireListedParts(folder);
  std::vector<fs::path> found;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name.starts_with('_')) continue;
    if (entry.is_directory(failure)) {
      FailInput("{} is a folder inside a folder of reports.\nGive it by its own name.",
                entry.path().string());
    }
    found.push_back(entry.path());
  }
  if (found.empty()) {
    FailInput(In(folder.string()), "{}.", failure ? failure.message() : "the folder has no files");
  }
  std::ranges::sort(found);
  files.insert(files.end(), found.begin(), found.end());
}

}  // namespace

std::vector<fs::path> ListReportFiles(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (path != "-" && fs::is_directory(path, ignored)) {
      AddFolder(path, files);
    } else {
      files.push_back(path);
    }
  }
  std::map<std::pair<dev_t, ino_t>, const fs::path*> seen;
  for (const fs::path& file : files) {
    struct stat status = {};
    // A file that cannot be examined gets its error when it is opened.
    if ((file == "-" ? fstat(0, &status) : stat(file.c_str(), &status)) != 0) continue;
    const auto [first, added] = seen.try_emplace({status.st_dev, status.st_ino}, &file);
    if (added) continue;
    FailUsage("{} and {} are the same file, whose people would count twice.\nGive it once.",
              InputName(*first->second), InputName(file));
  }
  return files;
}

ReportSources ReportFiles(const std::vector<fs::path>& paths) {
  ReportSources sources;
  for (const fs::path& file : ListReportFiles(paths)) {
    sources.push_back({InputName(file), [file] { return OpenBytes(file); }, /*is_file=*/true});
  }
  return sources;
}

Compression CompressionOfReports(const fs::path& path) {
  const std::string extension = Folded(path.extension().string());
  if (extension == ".csv" || extension == ".tsv" || extension == ".parquet" ||
      extension == ".xlsx") {
    FailUsage(In(path.string()), "reports are JSON Lines, not a table.\nName the file .jsonl.");
  }
  return CompressionOf(path);
}

ReportSource ReportBytes(std::string_view bytes, std::string name) {
  return {std::move(name), [bytes] { return std::make_unique<MemoryBytes>(bytes); }};
}

}  // namespace twofold
