#include "app/guard.h"

#include <fmt/ranges.h>
#include <sodium.h>

#include <array>

#include "base/fail.h"

namespace twofold::app {

Guard::Guard(uint16_t port) : port_(fmt::format(":{}", port)) {
  if (sodium_init() < 0) FailSystem("the system has no source of random bits.");
  std::array<unsigned char, 16> token{};
  randombytes_buf(token.data(), token.size());
  prefix_ = fmt::format("/{:02x}/", fmt::join(token, ""));
}

std::string Guard::address() const {
  return fmt::format("http://{}{}{}", kLoopback, port_, prefix_);
}

std::optional<std::string_view> Guard::Admit(const HttpRequest& request) const {
  // A page of another site can give its own name to 127.0.0.1, and then sends that name.
  const std::string host(request.header("Host"));
  if (host != kLoopback + port_ && host != "localhost" + port_) return std::nullopt;
  const std::string_view origin = request.header("Origin");
  if (!origin.empty() && origin != "http://" + host) return std::nullopt;
  if (request.path.size() < prefix_.size() ||
      sodium_memcmp(request.path.data(), prefix_.data(), prefix_.size()) != 0) {
    return std::nullopt;
  }
  return request.path.substr(prefix_.size());
}

}  // namespace twofold::app
