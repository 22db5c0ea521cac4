#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace twofold::app {

struct Options {
  std::filesystem::path folder;
  /// 0 takes a free one.
  size_t port = 0;
  bool open_browser = true;
};

/// Serves the workbench on 127.0.0.1 until `stopped()`. `announce` is told its address, which holds
/// the token. The folder becomes the working directory.
void Serve(const Options& options, const std::function<void(const std::string&)>& announce,
           const std::function<bool()>& stopped);

}  // namespace twofold::app
