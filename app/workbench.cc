#include "app/workbench.h"

#include <optional>

#include "app/api.h"
#include "app/browser.h"
#include "app/guard.h"
#include "base/waiting.h"

namespace twofold::app {

void Serve(const Options& options, const std::function<void(const std::string&)>& announce,
           const std::function<bool()>& stopped) {
  const Folder folder(options.folder);
  std::optional<Api> api;
  try {
    api.emplace(folder);
  } catch (const Json::exception&) {
    FailInput(
        "the work that is saved in {} is damaged.\nMove that folder away. Your schemas, ledgers "
        "and releases are not in it.",
        (options.folder / folder.Own("")).string());
  }
  std::optional<Guard> guard;
  std::optional<BrowserLaunch> launch;
  HttpServer server(options.port, kMostBytes, [&](const HttpRequest& request) -> HttpResponse {
    const std::optional<std::string_view> path = guard->Admit(request);
    if (!path)
      return {403, "Open the address that `twofold app` printed when it last started.\n",
              "text/plain", kPageHeaders};
    launch.reset();
    return api->Answer(*path, request);
  });
  guard.emplace(server.port());
  if (options.open_browser) launch.emplace(guard->address(), folder);
  announce(guard->address());
  while (!stopped()) {
    server.RunFor(kWaitingInterval);
    api->Tidy();
  }
  api->Stop();
}

}  // namespace twofold::app
