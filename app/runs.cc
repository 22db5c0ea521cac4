#include "app/runs.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "app/folder.h"
#include "app/refusal.h"
#include "twofold/c_api.h"

namespace twofold::app {
namespace {

using Clock = std::chrono::steady_clock;

// A browser lets a tab in the background ask only once a minute.
constexpr auto kPatience = std::chrono::minutes(3);
constexpr size_t kMostNotes = 200;

}  // namespace

class Runs::Run {
 public:
  Run(std::string request, bool lasting)
      : lasting_(lasting), thread_([this, request = std::move(request)] {
          twofold_run(request.c_str(), nullptr, 0, Listen, this);
          running_ = false;
        }) {}
  ~Run() { Stop(); }

  [[nodiscard]] bool running() const { return running_; }
  void Cancel() { cancelled_ = true; }
  void Stop() {
    Cancel();
    if (thread_.joinable()) thread_.join();
  }

  [[nodiscard]] Json State() {
    asked_ = Clock::now();
    const bool goes_on = running_;
    const std::scoped_lock lock(mutex_);
    collected_ = !goes_on;
    return goes_on ? progress_ : outcome_;
  }

  /// Several tabs may follow a lasting run, so its outcome is kept for a while.
  [[nodiscard]] bool unwanted() {
    if (lasting_ && running_) asked_ = Clock::now();
    return (collected_ && !lasting_) || Clock::now() - asked_ > kPatience;
  }

 private:
  static int Listen(void* context, twofold_event event, const char* text,
                    ArrowArrayStream* /*table*/) {
    Run& run = *static_cast<Run*>(context);
    try {
      run.Hear(event, text);
    } catch (const std::exception&) {
      run.Cancel();
    }
    return run.cancelled_ ? 1 : 0;
  }

  void Hear(twofold_event event, const char* text) {
    const bool is_json =
        event == TWOFOLD_AMOUNT || event == TWOFOLD_MESSAGE || event == TWOFOLD_RESULT;
    Json json = is_json ? Json::parse(text) : Json();
    const std::scoped_lock lock(mutex_);
    if (event == TWOFOLD_AMOUNT) progress_.update(json);
    if (event == TWOFOLD_PROGRESS) progress_["stage"] = text;
    if (event == TWOFOLD_RESULT)
      outcome_["result"] = std::move(json);
    else if (event == TWOFOLD_MESSAGE)
      message_ = std::move(json);
    if (event == TWOFOLD_ERROR) outcome_["problem"] = message_;
    const bool is_note = event == TWOFOLD_NOTE && outcome_["notes"].size() < kMostNotes;
    if (is_note || event == TWOFOLD_WARNING) outcome_["notes"].push_back(message_);
  }

  bool lasting_;
  Clock::time_point asked_ = Clock::now();
  bool collected_ = false;
  std::atomic<bool> running_ = true;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  Json progress_ = {{"running", true}, {"stage", ""}, {"done", 0}, {"total", 0}};
  Json outcome_ = {{"notes", Json::array()}};
  Json message_;
  /// It comes last, since it starts at once.
  std::thread thread_;
};

Runs::Runs() = default;

Runs::~Runs() { CancelAllAndWait(); }

uint64_t Runs::Start(const std::string& verb, const Json& options, bool lasting) {
  auto run = std::make_unique<Run>(Compact({{"verb", verb}, {"options", options}}), lasting);
  runs_[++last_id_] = std::move(run);
  return last_id_;
}

Runs::Run& Runs::Find(uint64_t id) const {
  const auto found = runs_.find(id);
  if (found == runs_.end())
    throw Refusal{Refusal::Status::kUnknown, "this work was given up.", "Reload the page."};
  return *found->second;
}

Json Runs::State(uint64_t id) { return Find(id).State(); }

bool Runs::IsRunning(uint64_t id) const { return runs_.contains(id) && Find(id).running(); }

void Runs::Cancel(uint64_t id) {
  if (runs_.contains(id)) Find(id).Cancel();
}

void Runs::CancelAllAndWait() {
  for (const auto& [id, run] : runs_) run->Cancel();
  for (const auto& [id, run] : runs_) run->Stop();
}

void Runs::Prune() {
  std::erase_if(runs_, [](const auto& entry) {
    Run& run = *entry.second;
    if (!run.unwanted()) return false;
    run.Cancel();
    return !run.running();
  });
}

}  // namespace twofold::app
