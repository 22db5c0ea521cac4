#pragma once

#include <string_view>

#include "app/folder.h"
#include "app/releases.h"
#include "app/runs.h"
#include "http/server.h"

namespace twofold::app {

/// Answers the requests that the Guard has let in. What is posted is JSON, and so is every answer
/// below api/. A name or a cell is never part of an address, where a browser would remember it.
///
///     GET, POST  api/work                  the page's saved work, with its `revision`
///     POST       api/files                 lists the folder at `path`
///     POST       api/schema                saves a `text` at `path`
///     POST       api/runs                  starts a `verb` that spends nothing, with `options`
///     GET        api/runs/ID
///     POST       api/runs/ID/cancel
///     GET, POST  api/releases              lists them, or starts one
///     POST       api/releases/ID/report    has its private report written
///     GET        releases/ID/report.html, releases/ID/page.html
class Api {
 public:
  explicit Api(const Folder& folder);

  /// `path` is what follows the token.
  [[nodiscard]] HttpResponse Answer(std::string_view path, const HttpRequest& request);

  /// Call it now and then.
  void Tidy();
  /// Cancels all work, and clears up after it.
  void Stop();

 private:
  [[nodiscard]] HttpResponse Get(const std::string& route, uint64_t id);
  [[nodiscard]] Json Post(const std::string& route, uint64_t id, const Json& body);
  [[nodiscard]] Json SaveWork(const Json& body);

  const Folder& folder_;
  Runs runs_;
  Releases releases_;
  Json work_;
};

}  // namespace twofold::app
