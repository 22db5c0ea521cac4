#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "http/server.h"

namespace twofold::app {

/// For the page and its requests: it may run its own scripts, and reach this server alone.
inline constexpr std::string_view kPageHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n";

/// For a report or a public page, which the page shows in a frame: it may do nothing at all.
inline constexpr std::string_view kFramedHeaders =
    "Content-Security-Policy: sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n";

/// Lets in only the page of one run of the workbench. The token begins every path. A cookie would
/// not do, because browsers send it to every other port of this machine too.
class Guard {
 public:
  /// Draws a new token.
  explicit Guard(uint16_t port);

  [[nodiscard]] std::string address() const;

  /// The path after the token, or nothing for a request that must be refused.
  [[nodiscard]] std::optional<std::string_view> Admit(const HttpRequest& request) const;

 private:
  std::string port_;
  /// "/TOKEN/".
  std::string prefix_;
};

}  // namespace twofold::app
