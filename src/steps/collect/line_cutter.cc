#include "steps/collect/line_cutter.h"

#include "formats/limits.h"

namespace twofold {

bool LineCutter::Next(Buffer& block) {
  if (ended_) return false;
  block.Clear();
  block.Append(rest_);
  const size_t count = bytes_.Read(block.Extend(kBlockBytes), kBlockBytes);
  block.Resize(rest_.size() + count);
  ended_ = count < kBlockBytes;
  if (ended_ && block.size() > 0 && !block.view().ends_with('\n')) block.Append("\n");
  const size_t end = block.view().rfind('\n') + 1;
  rest_ = block.view().substr(end, max_line_ + 1);
  block.Resize(end);

  first_line_ = lines_ + 1;
  const std::string_view lines = block.view();
  for (size_t at = 0; at < end; at = lines.find('\n', at) + 1) ++lines_;
  return true;
}

}  // namespace twofold
