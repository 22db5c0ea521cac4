#pragma once

#include "twofold/monitor.h"

namespace twofold {

/// Passes on progress alone, for a pass whose findings are told elsewhere or do not apply.
class ProgressOnly : public Monitor {
 public:
  explicit ProgressOnly(Monitor& monitor) : monitor_(monitor) {}
  void Progress(std::string_view stage, uint64_t done, uint64_t total) override {
    monitor_.Progress(stage, done, total);
  }

 private:
  Monitor& monitor_;
};

}  // namespace twofold
