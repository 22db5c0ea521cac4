#include <chrono>
#include <new>
#include <utility>

#include "twofold/c_api.h"
#include "verbs/c_api/answers.h"
#include "verbs/c_api/requests.h"
#include "verbs/c_api/streams.h"

namespace twofold {
namespace {

/// A path need not be UTF-8, and what the listener hears must be.
std::string Dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string ValidUtf8(std::string_view text) {
  return Json::parse(Dumped(text)).get<std::string>();
}

/// Tells a caller's listener what happens in its run.
class Caller final : public Monitor {
 public:
  Caller(twofold_listener listener, void* context) : listener_(listener), context_(context) {}

  void set_spelling(OptionSpelling spell) { spell_ = std::move(spell); }

  void Hear(Severity severity, const Message& message) override {
    StopIf(severity == Severity::kWarning ? TellMessage(TWOFOLD_WARNING, "warning", message)
                                          : TellMessage(TWOFOLD_NOTE, "note", message));
  }

  void Progress(std::string_view stage, uint64_t done, uint64_t total) override {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_progress_ && stage == stage_) return;
    stage_ = stage;
    next_progress_ = now + std::chrono::milliseconds(50);
    Tell(TWOFOLD_AMOUNT, Dumped({{"done", done}, {"total", total}}));
    StopIf(Tell(TWOFOLD_PROGRESS, ValidUtf8(stage)));
  }

  void TellResult(twofold_event event, Result result) {
    const auto give = [&](ArrowOwned<ArrowArrayStream> stream) {
      Tell(TWOFOLD_TABLE, "", stream.get());
    };
    Tell(event, Dumped(ResultToJson(std::move(result), spell_, give)));
  }

  twofold_status TellError(const Error& error) {
    const auto tell = [&](twofold_status status, std::string_view kind) {
      TellMessage(TWOFOLD_ERROR, kind, error.message());
      return status;
    };
    return error.kind() == ErrorKind::kUsage         ? tell(TWOFOLD_USAGE_ERROR, "usage")
           : error.kind() == ErrorKind::kInput       ? tell(TWOFOLD_INPUT_ERROR, "input")
           : error.kind() == ErrorKind::kInterrupted ? tell(TWOFOLD_INTERRUPTED, "interrupted")
                                                     : tell(TWOFOLD_SYSTEM_FAILURE, "system");
  }

 private:
  // These two return whether the listener wants to stop.

  bool Tell(twofold_event event, const std::string& text, ArrowArrayStream* table = nullptr) {
    return listener_ != nullptr && listener_(context_, event, text.c_str(), table) != 0;
  }

  bool TellMessage(twofold_event event, std::string_view kind, const Message& message) {
    Tell(TWOFOLD_MESSAGE, Dumped(MessageToJson(kind, message)));
    return Tell(event, ValidUtf8(Worded(message, spell_)));
  }

  static void StopIf(bool asked) {
    if (asked) throw Error(ErrorKind::kInterrupted, "interrupted; nothing was written.");
  }

  twofold_listener listener_;
  void* context_;
  OptionSpelling spell_ = AsFlag;
  std::string stage_;
  std::chrono::steady_clock::time_point next_progress_;
};

Json ParseRequest(const char* text) {
  try {
    Json json = ParseJson(text == nullptr ? "" : text, "the request");
    const auto is_text = [&](const char* key) { return json.value(key, Json("")).is_string(); };
    if (json.is_object() && is_text("on") && is_text("off")) return json;
  } catch (const Error& error) {
    throw Error(ErrorKind::kUsage, error.message());
  }
  FailUsage(R"(the request is not an object, or its "on" or "off" is not text.)");
}

void RunFor(Caller& caller, const char* text, std::span<ArrowArrayStream* const> tables) {
  std::vector<ArrowOwned<ArrowArrayStream>> streams(tables.size());
  for (size_t i = 0; i < tables.size(); ++i) {
    if (tables[i] != nullptr) streams[i] = ArrowOwned(tables[i]);
  }
  const Json json = ParseRequest(text);
  std::vector<Frame> frames;
  frames.reserve(streams.size());
  for (auto& stream : streams) frames.push_back(Drain(std::move(stream)));

  const std::string on = json.value("on", "=true");
  const std::string off = json.value("off", "=false");
  caller.set_spelling(AsKeywords(on, off));
  const auto word = [](const std::string& switched) {
    return switched.substr(switched.find_last_of("=: ") + 1);
  };
  RequestReader reader(frames, word(on) + " or " + word(off));
  Context context{.monitor = caller, .in_memory = true, .announce = [&](const Result& ready) {
                    caller.TellResult(TWOFOLD_READY,
                                      {.figures = ready.figures, .summary = ready.summary});
                  }};
  caller.TellResult(TWOFOLD_RESULT, Run(reader.Read(json), context));
}

}  // namespace
}  // namespace twofold

twofold_status twofold_run(const char* request, ArrowArrayStream* const* tables, size_t table_count,
                           twofold_listener listener, void* context) {
  using twofold::ErrorKind;
  twofold::Caller caller(listener, context);
  try {
    twofold::RunFor(caller, request, {tables, table_count});
    return TWOFOLD_OK;
  } catch (const twofold::Error& error) {
    return caller.TellError(error);
  } catch (const std::bad_alloc&) {
    return caller.TellError({ErrorKind::kSystem, std::string("out of memory.")});
  } catch (const std::exception& error) {
    return caller.TellError({ErrorKind::kSystem, std::string(error.what())});
  }
}
