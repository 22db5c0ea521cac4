#include "app/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace twofold::app {

BrowserLaunch::BrowserLaunch(const std::string& address, const Folder& folder) {
  constexpr const char* kName = "open.html";
  folder.WriteOwn(kName, fmt::format(R"(<!doctype html>
<title>twofold workbench</title>
<meta http-equiv="refresh" content="0; url={0}">
<a href="{0}">Open the workbench</a>
)",
                                     address));
  file_ = folder.root() / folder.Own(kName);

  // It prints nothing here, and its own process group keeps Ctrl-C from closing the browser.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string program = "xdg-open";
  std::string argument = file_;
  const std::array<char*, 3> arguments = {program.data(), argument.data(), nullptr};
  if (posix_spawnp(&opener_, program.c_str(), &actions, &attributes, arguments.data(), environ) !=
      0)
    opener_ = 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
}

BrowserLaunch::~BrowserLaunch() {
  unlink(file_.c_str());
  if (opener_ != 0) waitpid(opener_, nullptr, WNOHANG);
}

}  // namespace twofold::app
