#include "steps/serve/survey_server.h"

#include <httplib.h>

#include <chrono>
#include <future>
#include <mutex>
#include <utility>

#include "base/json.h"
#include "steps/lines/line_limits.h"
#include "steps/plan/plan_io.h"
#include "steps/serve/report_log.h"

namespace twofold {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr auto kPollInterval = std::chrono::milliseconds(50);

constexpr const char* kPage =
#include "embedded/index.html.inc"
    ;
constexpr const char* kStyle =
#include "embedded/survey.css.inc"
    ;
constexpr const char* kScript =
#include "embedded/survey.js.inc"
    ;
constexpr const char* kClient =
#include "embedded/twofold.js.inc"
    ;

void Answer(Response& response, int status, const std::string& text) {
  response.status = status;
  response.set_content(text + "\n", "text/plain; charset=utf-8");
}

/// A page of another site can give its own name to 127.0.0.1, and then sends that name.
bool AddressedToThisMachine(const Request& request) {
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.rfind(':'));
  return name == kLoopback || name == "localhost";
}

class SurveyServer {
 public:
  SurveyServer(const Plan& plan, uint16_t port) {
    // The library's default would let a second server share the port, and half of the reports.
    server_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_payload_max_length(MaxLineBytes(plan));
    server_.set_keep_alive_timeout(1);
    server_.set_default_headers({{"Cache-Control", "no-store"},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"X-Frame-Options", "DENY"}});
    Offer("/", "text/html", kPage);
    Offer("/survey.css", "text/css", kStyle);
    Offer("/survey.js", "text/javascript", kScript);
    Offer("/twofold.js", "text/javascript", kClient);
    Offer("/plan.json", "application/json", FormatJson(PlanToJson(plan)));
    port_ = port == 0 ? server_.bind_to_any_port(kLoopback)
                      : (server_.bind_to_port(kLoopback, port) ? port : -1);
    if (port_ < 0) {
      FailSystem("cannot listen on port {}.\nChoose another with {}; 0 takes a free one.", port,
                 Option("port"));
    }
  }

  [[nodiscard]] std::string address() const {
    return fmt::format("http://{}:{}/", kLoopback, port_);
  }

  /// Returns once no request is being handled.
  void Run(ReportLog& log, Monitor& monitor) {
    server_.Post("/reports", Guarded([&](const Request& request, Response& response) {
                   Receive(log, request, response);
                 }));
    std::future<bool> listening =
        std::async(std::launch::async, [this] { return server_.listen_after_bind(); });
    const auto ended = [&] {
      return listening.wait_for(kPollInterval) == std::future_status::ready;
    };
    try {
      while (!ended()) {
        monitor.Progress("Collecting", log.appended(), 0);
        if (const std::string failure = TakeFailure(); !failure.empty()) monitor.Warn(failure);
      }
    } catch (...) {
      // Stopping has no effect until the server has started.
      while (!server_.is_running() && !ended()) continue;
      server_.stop();
      throw;
    }
    FailSystem("the server stopped accepting connections.");
  }

 private:
  static httplib::Server::Handler Guarded(httplib::Server::Handler handler) {
    return [handler = std::move(handler)](const Request& request, Response& response) {
      if (AddressedToThisMachine(request)) return handler(request, response);
      Answer(response, 403, "this server answers to 127.0.0.1 and localhost only.");
    };
  }

  void Offer(const char* path, const std::string& type, std::string content) {
    server_.Get(path, Guarded([type, content = std::move(content)](const Request&, Response& out) {
                  out.set_content(content, type + "; charset=utf-8");
                }));
  }

  void Receive(ReportLog& log, const Request& request, Response& response) {
    // Browsers let a page of another site post forms and plain text, but not JSON.
    if (!request.get_header_value("Content-Type").starts_with("application/json")) {
      return Answer(response, 415, "send one report as application/json.");
    }
    try {
      const std::optional<Flaw> flaw = log.Append(request.body);
      Answer(response, flaw ? 400 : 200, flaw ? flaw->cause : "stored.");
    } catch (const Error& error) {
      Answer(response, 503, "the report could not be stored; send it again later.");
      const std::lock_guard lock(mutex_);
      failure_ = error.what();
    }
  }

  std::string TakeFailure() {
    const std::lock_guard lock(mutex_);
    return std::exchange(failure_, "");
  }

  httplib::Server server_;
  int port_ = -1;
  std::mutex mutex_;
  std::string failure_;
};

}  // namespace

uint64_t ServeSurvey(const Plan& plan, const std::filesystem::path& reports, uint16_t port,
                     const std::function<void(const std::string&)>& announce, Monitor& monitor) {
  SurveyServer server(plan, port);
  ReportLog log(plan, reports);
  announce(server.address());
  try {
    server.Run(log, monitor);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInterrupted) throw;
  }
  return log.appended();
}

}  // namespace twofold
