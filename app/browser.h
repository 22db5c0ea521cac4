#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "app/folder.h"

namespace twofold::app {

/// Opens an address in the desktop's browser, if there is one. Every user of a machine can read a
/// program's arguments, so the browser is given a private file that leads on to the address.
class BrowserLaunch {
 public:
  BrowserLaunch(const std::string& address, const Folder& folder);
  BrowserLaunch(const BrowserLaunch&) = delete;
  BrowserLaunch& operator=(const BrowserLaunch&) = delete;
  /// Removes that file.
  ~BrowserLaunch();

 private:
  std::filesystem::path file_;
  pid_t opener_ = 0;
};

}  // namespace twofold::app
