#include "http/server.h"

#include <fcntl.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <deque>
#include <tuple>
#include <utility>

#include "base/fail.h"

namespace twofold {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using boost::system::error_code;

// A connection is dropped at this age, or when it is the oldest of too many. The number leaves
// descriptors to spare under the usual limit of 1,024.
constexpr auto kLongestConnection = std::chrono::seconds(60);
constexpr size_t kMostConnections = 512;
// Sign-in cookies are large, and a proxy may pass them on.
constexpr uint32_t kMostHeaderBytes = 64 << 10;

std::string_view ViewOf(boost::beast::string_view text) { return {text.data(), text.size()}; }

/// Reads one request, answers it, and closes. Its pending operation keeps it alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, size_t max_body, const HttpServer::Handler& handler)
      : socket_(std::move(socket)), handler_(handler) {
    parser_.header_limit(kMostHeaderBytes);
    parser_.body_limit(max_body);
  }

  void Read() { http::async_read_some(socket_, input_, parser_, Then(&Connection::Proceed)); }

  void Drop() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  [[nodiscard]] Clock::duration age() const { return Clock::now() - start_; }

 private:
  /// Goes on with `next` after an operation that succeeded. One type serves every operation.
  std::function<void(error_code, size_t)> Then(void (Connection::*next)()) {
    return [self = shared_from_this(), next](error_code failure, size_t) {
      if (!failure) return (*self.*next)();
      if (failure == http::error::body_limit) return self->Send({413, "the body is too long.\n"});
      const bool malformed = failure.category() == error_code(http::error::bad_method).category() &&
                             failure != http::error::end_of_stream;
      if (malformed) self->Send({400, "this is not a whole HTTP request.\n"});
    };
  }

  void Proceed() {
    if (parser_.is_done()) return Answer();
    const bool waits = parser_.is_header_done() && parser_.get().erase(http::field::expect) > 0;
    if (!waits) return Read();
    Write("HTTP/1.1 100 Continue\r\n\r\n", &Connection::Read);
  }

  void Answer() {
    const auto& request = parser_.get();
    const bool head = request.method() == http::verb::head;
    const std::string_view target = ViewOf(request.target());
    const auto header = [&](const std::string& name) {
      return request.count(name) == 1 ? ViewOf(request[name]) : "";
    };
    std::string accept;
    for (auto [field, end] = request.equal_range(http::field::accept); field != end; ++field)
      accept.append(ViewOf(field->value())).append(",");
    Send(handler_({head ? "GET" : ViewOf(request.method_string()),
                   target.substr(0, target.find('?')), request.body(), header, accept}),
         !head);
  }

  void Send(const HttpResponse& response, bool with_body = true) {
    std::string text = "HTTP/1.1 " + std::to_string(response.status) + " ";
    text += ViewOf(http::obsolete_reason(http::int_to_status(response.status)));
    text += "\r\nContent-Length: " + std::to_string(response.body.size()) + "\r\nContent-Type: ";
    text += response.media_type;
    text +=
        "; charset=utf-8\r\nConnection: close\r\nCache-Control: no-store\r\n"
        "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n";
    text.append(response.headers).append("\r\n");
    if (with_body) text += response.body;
    Write(std::move(text), &Connection::Linger);
  }

  void Write(std::string text, void (Connection::*next)()) {
    output_ = std::move(text);
    asio::async_write(socket_, asio::buffer(output_), Then(next));
  }

  /// Closing with bytes unread would reset the connection, and the client could lose the answer.
  void Linger() {
    constexpr size_t kDiscardedAtOnce = 16 << 10;
    error_code ignored;
    std::ignore = socket_.shutdown(asio::socket_base::shutdown_send, ignored);
    input_.clear();
    socket_.async_read_some(input_.prepare(kDiscardedAtOnce), Then(&Connection::Linger));
  }

  asio::ip::tcp::socket socket_;
  const HttpServer::Handler& handler_;
  Clock::time_point start_ = Clock::now();
  // The bound is for the parts of a chunked body that the parser's limits do not count.
  boost::beast::flat_buffer input_{2 * kMostHeaderBytes};
  http::request_parser<http::string_body> parser_;
  std::string output_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(uint16_t port, size_t max_body, Handler handler)
      : max_body_(max_body),
        handler_(std::move(handler)),
        acceptor_(context_, {asio::ip::make_address(kLoopback), port}) {
    // A program that this one starts must not keep the port.
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  [[nodiscard]] uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void RunFor(std::chrono::milliseconds time) {
    if (!std::exchange(accepting_, true)) Accept();
    const auto busy = asio::make_work_guard(context_);
    context_.run_for(time);
    Prune(kMostConnections);
  }

 private:
  void Accept() {
    acceptor_.async_accept([this](error_code failure, asio::ip::tcp::socket socket) {
      if (failure) {
        // Descriptors may have run out. The next RunFor tries again.
        if (failure == asio::error::no_descriptors) Prune(open_.size() / 2);
        accepting_ = false;
        return;
      }
      Prune(kMostConnections - 1);
      const auto connection = std::make_shared<Connection>(std::move(socket), max_body_, handler_);
      open_.push_back(connection);
      connection->Read();
      Accept();
    });
  }

  /// Drops the connections that are too old, and the oldest beyond `most`.
  void Prune(size_t most) {
    std::erase_if(open_, [](const auto& connection) { return connection.expired(); });
    for (; !open_.empty(); open_.pop_front()) {
      const std::shared_ptr<Connection> oldest = open_.front().lock();
      if (open_.size() <= most && oldest->age() < kLongestConnection) return;
      oldest->Drop();
    }
  }

  size_t max_body_;
  Handler handler_;
  asio::io_context context_{1};
  asio::ip::tcp::acceptor acceptor_;
  bool accepting_ = false;
  /// Oldest first.
  std::deque<std::weak_ptr<Connection>> open_;
};

HttpServer::HttpServer(size_t port, size_t max_body, Handler handler) {
  if (port > UINT16_MAX) FailUsage("{} must be from 0 to {}.", Option("port"), UINT16_MAX);
  try {
    listener_ = std::make_unique<Listener>(port, max_body, std::move(handler));
  } catch (const boost::system::system_error& error) {
    FailSystem("cannot listen on port {}: {}.\nChoose another with {}; 0 takes a free one.", port,
               error.code().message(), Option("port"));
  }
}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return listener_->port(); }

void HttpServer::RunFor(std::chrono::milliseconds time) { listener_->RunFor(time); }

}  // namespace twofold
