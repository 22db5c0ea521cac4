#include "verbs/frame.h"

#include <memory>
#include <utility>

#include "output/tables/arrow_writer.h"

namespace twofold {
namespace {

class FrameWriter final : public ArrowWriter {
 public:
  FrameWriter(Frame& frame, const OutputLayout& layout) : ArrowWriter(layout), frame_(frame) {
    frame_.schema = Describe();
    for (const OutputColumn& output : layout.columns) {
      if (!output.column.is_protected()) frame_.kept.push_back(output.column.name);
    }
  }

  void Finish() override {
    if (frame_.batches.empty()) Take(Encode({}));
  }

 private:
  void Take(ArrowOwned<ArrowArray> batch) override { frame_.batches.push_back(std::move(batch)); }

  Frame& frame_;
};

}  // namespace

TableSink FrameSink(Frame& frame) {
  return [&](const OutputLayout& layout) { return std::make_unique<FrameWriter>(frame, layout); };
}

}  // namespace twofold
