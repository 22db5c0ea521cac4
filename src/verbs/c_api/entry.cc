#include <chrono>
#include <mutex>
#include <new>
#include <utility>

#include "twofold/c_api.h"
#include "verbs/c_api/messages.h"
#include "verbs/c_api/streams.h"
#include "verbs/keywords.h"

namespace twofold {
namespace {

/// While any lives, messages name options as keywords. Any thread may word a message, so runs that
/// overlap share the spelling of the latest.
class KeywordSpelling {
 public:
  KeywordSpelling(std::string on, std::string off) {
    const std::scoped_lock lock(state().mutex);
    state().on = std::move(on);
    state().off = std::move(off);
    if (state().runs++ == 0) SpellOptionsWith(Spell);
  }
  KeywordSpelling(const KeywordSpelling&) = delete;
  KeywordSpelling& operator=(const KeywordSpelling&) = delete;
  ~KeywordSpelling() {
    const std::scoped_lock lock(state().mutex);
    if (--state().runs == 0) SpellOptionsWith(nullptr);
  }

 private:
  struct State {
    std::mutex mutex;
    size_t runs = 0;
    std::string on;
    std::string off;
  };

  static State& state() {
    static State shared;
    return shared;
  }

  static std::string Spell(std::string_view option) {
    const std::scoped_lock lock(state().mutex);
    return SpellKeyword(option, state().on, state().off);
  }
};

/// A message may hold a path, which need not be UTF-8.
std::string ValidUtf8(std::string_view text) {
  return Json::parse(FormatJson(std::string(text))).get<std::string>();
}

class ListenerMonitor final : public Monitor {
 public:
  ListenerMonitor(twofold_listener listener, void* context)
      : listener_(listener), context_(context) {}

  void Warn(std::string_view message) override { Ask(TWOFOLD_WARNING, message); }
  void Note(std::string_view message) override { Ask(TWOFOLD_NOTE, message); }

  void Progress(std::string_view stage, uint64_t /*done*/, uint64_t /*total*/) override {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_progress_ && stage == stage_) return;
    stage_ = stage;
    next_progress_ = now + std::chrono::milliseconds(50);
    Ask(TWOFOLD_PROGRESS, stage);
  }

  /// Returns whether the listener wants to stop.
  bool Tell(twofold_event event, const char* text, ArrowArrayStream* table = nullptr) {
    return listener_ != nullptr && listener_(context_, event, text, table) != 0;
  }

 private:
  void Ask(twofold_event event, std::string_view text) {
    if (Tell(event, ValidUtf8(text).c_str()))
      throw Error(ErrorKind::kInterrupted, "interrupted; nothing was written.");
  }

  twofold_listener listener_;
  void* context_;
  std::string stage_;
  std::chrono::steady_clock::time_point next_progress_;
};

Json ParseRequest(const char* text) {
  try {
    Json json = ParseJson(text == nullptr ? "" : text, "the request");
    const auto is_text = [&](const char* key) { return json.value(key, Json("")).is_string(); };
    if (json.is_object() && is_text("on") && is_text("off")) return json;
  } catch (const Error& error) {
    FailUsage("{}", error.what());
  }
  FailUsage(R"(the request is not an object, or its "on" or "off" is not text.)");
}

void RunForListener(const char* text, std::span<ArrowArrayStream* const> tables,
                    ListenerMonitor& monitor) {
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
  const KeywordSpelling spelling(on, off);
  const auto word = [](const std::string& switched) {
    return switched.substr(switched.find_last_of("=: ") + 1);
  };
  Context context{.monitor = monitor, .in_memory = true};
  Result result = Run(RequestFromJson(json, frames, word(on) + " or " + word(off)), context);
  const Json answer = ResultToJson(std::move(result), [&](Frame frame) {
    monitor.Tell(TWOFOLD_TABLE, "", Give(std::move(frame)).get());
  });
  monitor.Tell(TWOFOLD_RESULT, FormatJson(answer).c_str());
}

twofold_status StatusOf(ErrorKind kind) {
  return kind == ErrorKind::kUsage         ? TWOFOLD_USAGE_ERROR
         : kind == ErrorKind::kInput       ? TWOFOLD_INPUT_ERROR
         : kind == ErrorKind::kInterrupted ? TWOFOLD_INTERRUPTED
                                           : TWOFOLD_SYSTEM_FAILURE;
}

}  // namespace
}  // namespace twofold

twofold_status twofold_run(const char* request, ArrowArrayStream* const* tables, size_t table_count,
                           twofold_listener listener, void* context) {
  twofold::ListenerMonitor monitor(listener, context);
  try {
    twofold::RunForListener(request, {tables, table_count}, monitor);
    return TWOFOLD_OK;
  } catch (const twofold::Error& error) {
    monitor.Tell(TWOFOLD_ERROR, twofold::ValidUtf8(error.what()).c_str());
    return twofold::StatusOf(error.kind());
  } catch (const std::bad_alloc&) {
    monitor.Tell(TWOFOLD_ERROR, "out of memory.");
  } catch (const std::exception& error) {
    monitor.Tell(TWOFOLD_ERROR, twofold::ValidUtf8(error.what()).c_str());
  }
  return TWOFOLD_SYSTEM_FAILURE;
}
