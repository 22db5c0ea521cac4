#include "input/csv/plain_tokenizer.h"

#include <utility>

#include "base/text.h"
#include "formats/limits.h"

namespace twofold {
namespace {

/// Bounds the memory of a sample of a very wide table.
constexpr size_t kMaxSampleCells = 8 * kMaxColumns;

/// Takes what lies between the quotes at the start of `text`. Returns whether they are closed.
bool TakeQuoted(std::string_view& text, std::string& cell) {
  text.remove_prefix(1);
  for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('"')) return true;
    cell += '"';
    text.remove_prefix(1);
  }
  cell += std::exchange(text, text.substr(text.size()));
  return false;
}

/// Takes one cell from `text`, up to its delimiter or line end. Returns whether it is well formed.
bool TakeCell(std::string_view& text, const CsvDialect& dialect, std::string& cell) {
  while (!text.empty() && dialect.IsPadding(text[0])) text.remove_prefix(1);
  const bool quoted = text.starts_with('"');
  const bool closed = !quoted || TakeQuoted(text, cell);
  size_t size = 0;
  while (size < text.size() && text[size] != dialect.delimiter && text[size] != '\n' &&
         text[size] != '\r') {
    ++size;
  }
  std::string_view rest = text.substr(0, size);
  text.remove_prefix(size);
  while (!rest.empty() && (dialect.IsPadding(rest.back()) || (quoted && rest.back() == ' '))) {
    rest.remove_suffix(1);
  }
  cell += rest;
  return closed && (!quoted || rest.empty());
}

}  // namespace

TextSample Tokenize(std::string_view text, bool whole, const CsvDialect& dialect,
                    uint64_t first_line, size_t max_rows) {
  TextSample sample;
  std::string_view rest = text;
  uint64_t line = first_line;
  for (size_t cells = 0; !rest.empty() && !sample.full;) {
    const std::string_view start = rest;
    SampleRow row{.position = line};
    bool well_formed = TakeCell(rest, dialect, row.cells.emplace_back());
    while (rest.starts_with(dialect.delimiter) && row.cells.size() <= kMaxColumns) {
      const TextSample::Gap gap{
          .row = sample.rows.size(),
          .place = row.cells.size(),
          .space_before = rest.data() > start.data() && rest.data()[-1] == ' ',
          .space_after = rest.substr(1).starts_with(' ')};
      rest.remove_prefix(1);
      well_formed &= TakeCell(rest, dialect, row.cells.emplace_back());
      if (!row.cells.back().empty()) sample.gaps.push_back(gap);
    }
    const bool too_wide = row.cells.size() > kMaxColumns;
    if (!whole && !too_wide && (rest.empty() || rest == "\r")) break;
    rest.remove_prefix(LineEndLength(rest));
    line += CountLineEnds(start.substr(0, start.size() - rest.size()));
    cells += row.cells.size();
    sample.rows.push_back(std::move(row));
    sample.ends.push_back(text.size() - rest.size());
    sample.misquoted.push_back(!well_formed);
    sample.full = too_wide || sample.rows.size() >= max_rows || cells >= kMaxSampleCells;
  }
  return sample;
}

}  // namespace twofold
