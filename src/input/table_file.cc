#include "input/table_file.h"

#include <set>
#include <string>

#include "base/fail.h"
#include "formats/file_format.h"
#include "input/csv/reader.h"
#include "input/typed/typed_file.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

FileOpener TextOpener(const fs::path& path, const ReadOptions& flags, bool may_be_empty) {
  if (flags.sheet) {
    FailUsage("{} is for workbooks and databases, and {} is neither.", Option("sheet"),
              InputName(path));
  }
  CheckDelimiter(flags.delimiter, Option("delimiter"));
  return [=](const ReadOptions& options, const Schema* schema, const NoteTaker& note) {
    return CsvReader(OpenBytes(path), InputName(path), options, schema, note, may_be_empty);
  };
}

}  // namespace

NoteTaker NoteOnce(Monitor& monitor) {
  return [&monitor, told = std::make_shared<std::set<std::string>>()](const Place& place,
                                                                      const Phrase& lines) {
    const Message note = MessageAt(place, lines);
    if (told->insert(Worded(note)).second) monitor.Hear(Severity::kNote, note);
  };
}

TableSource FileSource(const fs::path& path, const ReadOptions& options, Monitor& monitor,
                       const fs::path& destination, bool may_be_empty, size_t threads) {
  const bool stream = IsStream(path);
  FileOpener opener = stream ? nullptr : TypedOpener(path, options, destination, threads);
  if (!opener) opener = TextOpener(path, options, may_be_empty);
  const NoteTaker note = NoteOnce(monitor);
  const auto open = [opener, options, note](const Schema* schema) {
    if (schema == nullptr) return opener(options, nullptr, note);
    return opener(Completed(options, schema->reading), schema, note);
  };
  return {.open = open, .repeatable = !stream, .flags = options};
}

}  // namespace twofold
