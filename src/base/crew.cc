#include "base/crew.h"

namespace twofold {

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  dismissed_ = true;
  posted_.notify_all();
}

void Crew::Run(size_t threads, const std::function<void(size_t thread)>& serve) {
  if (threads <= 1) return serve(0);
  while (helpers_.size() + 1 < threads) helpers_.emplace_back([this] { Help(); });
  std::unique_lock lock(mutex_);
  serve_ = &serve;
  seats_ = threads - 1;
  lock.unlock();
  posted_.notify_all();
  serve(0);
  lock.lock();
  seats_ = 0;
  left_.wait(lock, [&] { return working_ == 0; });
}

void Crew::Help() {
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [&] { return dismissed_ || seats_ > 0; });
    if (dismissed_) return;
    const size_t thread = seats_--;
    ++working_;
    lock.unlock();
    (*serve_)(thread);
    lock.lock();
    if (--working_ == 0) left_.notify_one();
  }
}

}  // namespace twofold
