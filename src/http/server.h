#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace twofold {

inline constexpr const char* kLoopback = "127.0.0.1";

/// A whole request. It is valid during the handler's call.
struct HttpRequest {
  /// HEAD is given as GET.
  std::string_view method;
  /// Without the query.
  std::string_view path;
  std::string_view body;
  /// The value of a header. It is empty unless the header was given exactly once.
  std::function<std::string_view(const std::string& name)> header;
  /// Every Accept header, as one list.
  std::string_view accept;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string_view media_type = "text/plain";
  /// Further headers, each with its CRLF.
  std::string_view headers;
};

/// A file of a page, which the program carries. See twofold_embed.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;

  /// By the ending of its name.
  [[nodiscard]] std::string_view media_type() const {
    return name.ends_with(".html")  ? "text/html"
           : name.ends_with(".css") ? "text/css"
           : name.ends_with(".svg") ? "image/svg+xml"
                                    : "text/javascript";
  }
};

/// HTTP on 127.0.0.1, with one request on each connection. All of it runs in the thread that calls
/// RunFor and never waits for a client, so a slow one delays neither the others nor the end.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// Port 0 takes a free one. A body of more than `max_body` bytes is answered with 413.
  /// It is a system error if it cannot listen.
  HttpServer(size_t port, size_t max_body, Handler handler);
  /// Drops the connections that are open.
  ~HttpServer();

  [[nodiscard]] uint16_t port() const;

  /// Serves for about this long.
  void RunFor(std::chrono::milliseconds time);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace twofold
