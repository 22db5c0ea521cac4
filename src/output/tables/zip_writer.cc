#include "output/tables/zip_writer.h"

#include <array>
#include <new>
#include <utility>

#include "base/fail.h"

namespace twofold {
namespace {

std::string Little(uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

/// Version 2.0; sizes follow the data; deflated; midnight on 1980-01-01.
std::string EntryKind() {
  return Little(20, 2) + Little(8, 2) + Little(Z_DEFLATED, 2) + Little(0, 2) + Little(0x21, 2);
}

}  // namespace

ZipWriter::ZipWriter(StagedFile& file, std::string name) : file_(file), name_(std::move(name)) {
  if (deflateInit2(&stream_, 3, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

ZipWriter::~ZipWriter() { deflateEnd(&stream_); }

void ZipWriter::Start(std::string_view entry) {
  EndEntry();
  entry_ = entry;
  entry_offset_ = offset_;
  checksum_ = 0;
  deflateReset(&stream_);
  Put("PK\3\4" + EntryKind() + std::string(12, '\0') + Little(entry.size(), 2) + Little(0, 2) +
      entry_);
}

void ZipWriter::Write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (stream_.total_in + bytes.size() >= UINT32_MAX) {
    FailInput(In(name_), "the worksheet would be larger than 4 GB.\nWrite CSV or Parquet.");
  }
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  Deflate(bytes, Z_NO_FLUSH);
}

void ZipWriter::Finish() {
  EndEntry();
  Put(directory_ + "PK\5\6" + Little(0, 4) + Little(entries_, 2) + Little(entries_, 2) +
      Little(directory_.size(), 4) + Little(offset_, 4) + Little(0, 2));
}

void ZipWriter::Deflate(std::string_view bytes, int flush) {
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = static_cast<uInt>(bytes.size());
  std::array<char, 1 << 16> out;
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    deflate(&stream_, flush);
    Put({out.data(), out.size() - stream_.avail_out});
  } while (stream_.avail_out == 0);
}

void ZipWriter::EndEntry() {
  if (entry_.empty()) return;
  Deflate({}, Z_FINISH);
  const std::string sizes =
      Little(checksum_, 4) + Little(stream_.total_out, 4) + Little(stream_.total_in, 4);
  Put("PK\7\10" + sizes);
  directory_ += "PK\1\2" + Little(20, 2) + EntryKind() + sizes + Little(entry_.size(), 2) +
                std::string(12, '\0') + Little(entry_offset_, 4) + entry_;
  ++entries_;
  entry_.clear();
}

void ZipWriter::Put(std::string_view bytes) {
  if (!bytes.empty()) file_.Write(bytes);
  offset_ += bytes.size();
}

}  // namespace twofold
