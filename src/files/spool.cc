#include "files/spool.h"

namespace twofold {

Spool::Extent Spool::Write(std::string_view record) {
  const Extent extent{size_.fetch_add(record.size()), record.size()};
  file_.descriptor().WriteAt(extent.offset, record);
  return extent;
}

void Spool::Read(Extent extent, Buffer& record) const {
  record.Resize(extent.size);
  file_.descriptor().ReadAt(extent.offset, record.data(), extent.size);
}

}  // namespace twofold
