#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "app/folder.h"
#include "app/runs.h"

namespace twofold::app {

/// The releases that the workbench has made in a folder. Each is on record before it starts, and
/// none is ever started again, so neither a second click nor a restart can spend ε twice.
class Releases {
 public:
  /// Clears up after a release that an earlier workbench was killed in.
  Releases(const Folder& folder, Runs& runs);

  /// Each with its `id`, `state`, `date`, `folder`, `files` and `options`, its `report` and whether
  /// it is `reported`, and its `run` or else its `receipt` and `notes`.
  [[nodiscard]] Json List() const;

  /// Starts a release into the new `folder`, where its data get the name `table`. The `options`
  /// must name a ledger, and a schema whose file holds `text`. `latest` is the id of the last
  /// release that the page knows of, or 0. Returns the `id` and the `run`.
  Json Start(const Json& order);

  /// Refuses a path in the folder of a release, where nothing private may go.
  void RequireUnpublished(const std::string& path) const;

  /// Notes the end of the release that was running. One that failed leaves nothing behind.
  void Update();

  /// Starts to write the private report, unless that has begun. Returns the run.
  uint64_t StartReport(uint64_t id);

  /// The private report, and the public page.
  [[nodiscard]] std::string Report(uint64_t id) const;
  [[nodiscard]] std::string Page(uint64_t id) const;

 private:
  [[nodiscard]] const Json& Find(uint64_t id) const;
  /// Refuses a `path` at which a release's folder, and its report beside it, cannot be made.
  [[nodiscard]] std::string NewFolder(const std::string& path, const std::string& ledger) const;
  /// Completes the last record if its receipt has appeared, and otherwise removes its folder.
  bool Conclude();
  void Save() const;

  const Folder& folder_;
  Runs& runs_;
  Json records_;
  /// Of the last record, or 0.
  uint64_t run_ = 0;
  std::map<uint64_t, uint64_t> report_runs_;
};

}  // namespace twofold::app
