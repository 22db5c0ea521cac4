#pragma once

#include <string_view>

namespace twofold {

/// A file of the survey page, or the browser client.
struct PageFile {
  std::string_view path;
  std::string_view text;

  [[nodiscard]] std::string_view media_type() const {
    return path.ends_with(".html")  ? "text/html"
           : path.ends_with(".css") ? "text/css"
                                    : "text/javascript";
  }
};

/// The file that a request for `path` gets, or null.
[[nodiscard]] const PageFile* FindPageFile(std::string_view path);

}  // namespace twofold
