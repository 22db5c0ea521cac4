#include "steps/serve/survey_server.h"

#include <optional>
#include <span>
#include <utility>

#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "base/waiting.h"
#include "http/server.h"
#include "steps/lines/line_limits.h"
#include "steps/plan/plan_io.h"
#include "steps/serve/media_types.h"
#include "steps/serve/page_files.h"
#include "steps/serve/report_log.h"

namespace twofold {
namespace {

constexpr std::string_view kJsonType = "application/json";

HttpResponse InWords(unsigned status, const std::string& text) { return {status, text + "\n"}; }

HttpResponse InJson(const Json& json) {
  return {200, json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n", kJsonType};
}

/// A page of another site can give its own name to 127.0.0.1, and then sends that name.
bool AddressedToThisMachine(const HttpRequest& request) {
  const std::string_view host = request.header("Host");
  const std::string name = Folded(host.substr(0, host.rfind(':')));
  return name == kLoopback || name == "localhost";
}

/// Stands for the key in this survey's file, and tells nothing of it. Empty without sign-in.
std::string KeyName(const Keying& sign_in, const Plan& plan) {
  constexpr size_t kBytes = 8;
  if (!sign_in.key) return "";
  const Key hash = Hasher(sign_in.key->Derive("survey key")).Add(plan.id).Finish();
  return ToHex(std::span(hash.bytes()).first(kBytes));
}

/// The answer to each request. client/README.md lists them.
class Survey {
 public:
  Survey(const Plan& plan, const SurveyOptions& options, Monitor& monitor)
      : plan_(plan),
        options_(options),
        monitor_(monitor),
        plan_text_(FormatJson(PlanToJson(plan))),
        log_(plan, options.reports, KeyName(options.sign_in, plan), monitor) {}

  HttpResponse Answer(const HttpRequest& request) {
    if (!AddressedToThisMachine(request)) {
      return InWords(403, "this server answers to 127.0.0.1 and localhost only.");
    }
    if (const auto& header = options_.sign_in.id; header && request.header(*header).empty()) {
      WarnOnce(
          fmt::format("a request was refused, because it has no {} header.\nHave the proxy set it.",
                      Quoted(*header)));
      return InWords(403, "the survey was not told who has signed in.");
    }
    try {
      if (request.method == "POST" && request.path == "/reports") return Receive(request);
      return request.method == "GET" ? Offer(request) : InWords(404, "there is nothing here.");
    } catch (const Flaw& flaw) {
      if (flaw.other_plan) WarnOfStranded("");
      return InWords(400, flaw.cause);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kInterrupted) throw;
      WarnOnce(error.what());
      return InWords(503, "the report could not be stored; send it again later.");
    }
  }

  [[nodiscard]] uint64_t appended() const { return log_.appended(); }

 private:
  HttpResponse Offer(const HttpRequest& request) {
    if (request.path == "/plan.json") return {200, plan_text_, kJsonType};
    if (request.path == "/settings.json") {
      Json settings = {{"kiosk", options_.kiosk}};
      if (options_.sign_in.id) {
        // The browser stores this, so it must not lead to the person's line among the reports.
        settings["person"] = Pseudonym(request, "browser");
        settings["answered"] = log_.Has(Pseudonym(request, "nonce"));
      } else if (const std::string_view nonce = request.header("Twofold-Report"); !nonce.empty()) {
        settings["answered"] = log_.Has(nonce);
      }
      if (const std::string_view plan = request.header("Twofold-Stranded"); !plan.empty())
        WarnOfStranded(plan);
      return InJson(settings);
    }
    return PageFile(request.path, options_.language)
        .value_or(InWords(404, "there is nothing here."));
  }

  HttpResponse Receive(const HttpRequest& request) {
    // Browsers let a page of another site post forms and plain text, but not JSON.
    if (!HasMediaType(request.header("Content-Type"), kJsonType)) {
      return InWords(415, "send one report as application/json.");
    }
    // A page that was left open tries again, also after somebody else has signed in.
    const std::string_view author = request.header("Twofold-Person");
    if (options_.sign_in.id && !author.empty() && author != Pseudonym(request, "browser")) {
      return InWords(403, "this report is not of the person who has signed in.");
    }
    const auto [verdict, nonce] =
        log_.Append(std::string(request.body), Pseudonym(request, "nonce"));
    if (verdict == Nonces::Verdict::kReused) {
      return InWords(409, options_.sign_in.id ? "this person has answered already."
                                              : "a different report has the same `nonce`.");
    }
    last_warning_.clear();
    // A proxy's sign-in page has the status 200 too, but cannot be taken for this.
    if (Prefers(request.accept, kJsonType, "text/plain")) return InJson({{"stored", nonce}});
    return InWords(200, "stored.");
  }

  /// Stands for whoever signed in, in this survey and for one purpose. Empty without sign-in.
  [[nodiscard]] std::string Pseudonym(const HttpRequest& request, std::string_view purpose) const {
    constexpr size_t kBytes = 16;
    if (!options_.sign_in.id) return "";
    const Key hash = Hasher(options_.sign_in.key->Derive("respondent"))
                         .Add(purpose)
                         .Add(plan_.id)
                         .Add(request.header(*options_.sign_in.id))
                         .Finish();
    return ToHex(std::span(hash.bytes()).first(kBytes));
  }

  /// `plan` is the id that a browser named, if it did.
  void WarnOfStranded(std::string_view plan) {
    const bool is_id = plan.size() == plan_.id.size() &&
                       plan.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    WarnOnce(fmt::format(
        "a browser holds a report for another plan{}, which cannot be counted with this one.\n"
        "Its respondent is told so. To collect such reports, serve that plan again at this "
        "address, with its own file.",
        is_id ? fmt::format(", {}", plan) : ""));
  }

  /// Pages try again and again, so a warning is repeated only after a report was stored.
  void WarnOnce(const std::string& message) {
    if (std::exchange(last_warning_, message) != message) Warn(monitor_, "{}", message);
  }

  const Plan& plan_;
  const SurveyOptions& options_;
  Monitor& monitor_;
  std::string plan_text_;
  ReportLog log_;
  std::string last_warning_;
};

}  // namespace

uint64_t ServeSurvey(const Plan& plan, const SurveyOptions& options,
                     const std::function<void(const std::string&)>& announce, Monitor& monitor) {
  // The port comes first, so that a server which cannot listen leaves no file.
  std::optional<Survey> survey;
  HttpServer server(options.port, MaxLineBytes(plan),
                    [&](const HttpRequest& request) { return survey->Answer(request); });
  survey.emplace(plan, options, monitor);
  announce(fmt::format("http://{}:{}/", kLoopback, server.port()));
  try {
    for (;;) {
      server.RunFor(kWaitingInterval);
      monitor.Progress("Collecting", survey->appended(), 0);
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInterrupted) throw;
  }
  return survey->appended();
}

}  // namespace twofold
