#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/charset.h"
#include "input/text/charset_guess.h"
#include "schema/schema.h"

namespace twofold {

/// Refuses a guessed encoding unless it stands without any one person.
///
/// For each line, the rest of the text must read as it would under the guess made without that
/// line, and so must the line itself if it has kept cells. Two files that differ in one line have
/// the same rest, so if both pass, they read alike all that they share.
class GuessCheck {
 public:
  /// `schema` is a declared one, and `name` is what messages call the file.
  GuessCheck(const std::string& guess, const Schema& schema, std::string name);

  /// Takes the next bytes of the file, which are its `last` ones or not.
  void Add(std::string_view bytes, bool last);

 private:
  void AddLine(std::string_view line);
  void FindRivals();
  void Compare(const std::vector<std::string>& phrases, Converter& rival);
  [[noreturn]] void Fail() const;

  std::string guess_;
  std::string name_;
  Converter converter_;
  /// Whether any text is valid somewhere, as in a kept column. Otherwise a misread cell stops the
  /// run, unless it comes out as one of the schema's phrases, which `declared_` holds, folded.
  bool free_text_ = false;
  std::set<std::string> declared_;
  bool keeps_ = false;
  /// The phrases of the column names, folded.
  std::set<std::string> names_;
  std::string unfinished_line_;
  EncodingSample sample_;
  bool rivals_known_ = false;
  /// The other encodings that are guessed without some line.
  std::map<std::string, Converter> rivals_;
};

}  // namespace twofold
