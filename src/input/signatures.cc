#include "input/signatures.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "formats/typed/spelling.h"

namespace twofold {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view what;
  std::string_view advice;
  /// Set for a format that is read, if it is given as a plain file.
  std::optional<Format> format;
  /// The end of the file's name, where the bytes alone do not tell.
  std::string_view extension;
  size_t offset = 0;
};

constexpr std::string_view kUnpack = "Unpack it first: only gzip and zstd are read as they are.";
constexpr std::string_view kUnpiped = "Give it as a file, neither compressed nor through a pipe.";
constexpr std::string_view kResave = "Save it as plain .xlsx or CSV.";
constexpr std::string_view kConvert = "Convert it to CSV or Parquet.";

// The first that fits counts. Stata before version 13 has no signature, and Parquet's is followed
// by the start of a page header.
constexpr auto kSignatures = std::to_array<Signature>({
    {"PAR1\x15", "a Parquet file", kUnpiped, Format::kParquet},
    {"<stata_dta>", "a Stata file", kUnpiped, Format::kStata},
    {"$FL2@(#)", "an SPSS file", kUnpiped, Format::kSpss},
    {"$FL3@(#)", "an SPSS file", kUnpiped, Format::kSpss},
    {"SQLite format 3\0"sv, "an SQLite database", kUnpiped, Format::kSqlite},
    {"\xC2\xEA\x81\x60\xB3\x14\x11\xCF", "a SAS data set", kUnpiped, Format::kSas, "", 12},
    {"HEADER RECORD*******LIB", "a SAS transport file", kUnpiped, Format::kSasTransport},
    {"\xC2\xEA\x81\x63\xB3\x14\x11\xCF", "a SAS catalogue",
     "Give the .sas7bdat file, and leave the catalogue beside it.", std::nullopt, "", 12},
    {"**COMPRESSED**", "a SAS CPORT file", "Import it with PROC CIMPORT, and give the .sas7bdat."},
    {"SPSS PORT FILE", "an SPSS portable file", "Save it as .sav.", std::nullopt, "", 46},
    {"mimetypeapplication/vnd.oasis", "an OpenDocument file", kResave, std::nullopt, "", 30},
    {"PK\3\4", "an OpenDocument file", kResave, std::nullopt, ".ods"},
    {"PK\3\4", "a binary Excel workbook (.xlsb)", kResave, std::nullopt, ".xlsb"},
    {"PK\3\4", "a Numbers document", kResave, std::nullopt, ".numbers"},
    {"PK\3\4", "a zip archive", kUnpack, std::nullopt, ".zip"},
    {"PK\3\4", "a zip archive or a workbook", "Give the table as a plain file, not through a pipe.",
     Format::kXlsx},
    {"\xD0\xCF\x11\xE0", "an old (.xls) or encrypted Excel workbook", kResave},
    {"\xFD\x37zXZ", "compressed with xz", kUnpack},
    {"BZh91AY", "compressed with bzip2", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {"RDX2\n", "an R workspace", kConvert},
    {"RDX3\n", "an R workspace", kConvert},
    {"X\n\0\0\0"sv, "an R object (.rds)", kConvert},
    {"ARROW1\0"sv, "a Feather or Arrow file", kConvert},
    {"Obj\1", "an Avro file", kConvert},
    {"ORC", "an ORC file", kConvert, std::nullopt, ".orc"},
    {"", "a dBASE file", kConvert, std::nullopt, ".dbf"},
    {"\0\1\0\0Standard "sv, "an Access database", kConvert},
    {"%PDF-", "a PDF document", kConvert},
    {"<?xml ", "an XML document", kConvert},
    {"<!DOCTYPE ", "an HTML or XML document", kConvert},
    {"<html", "an HTML document", kConvert},
    {"[{\"", "JSON", kConvert},
    {"[", "JSON", kConvert, std::nullopt, ".json"},
    {"{", "JSON", kConvert, std::nullopt, ".json"},
    {"{", "JSON Lines", kConvert, std::nullopt, ".jsonl"},
});

const Signature* SignatureOf(std::string_view top, const std::string& name) {
  const std::string lower = AsciiLower(name);
  const auto* found = std::ranges::find_if(kSignatures, [&](const Signature& signature) {
    return top.substr(std::min(signature.offset, top.size())).starts_with(signature.bytes) &&
           lower.ends_with(signature.extension);
  });
  return found == kSignatures.end() ? nullptr : found;
}

}  // namespace

std::optional<Format> FormatByContents(std::string_view top, const std::string& name) {
  const Signature* signature = SignatureOf(top, name);
  if (signature == nullptr) return FormatByExtension(name);
  if (!signature->format) RefuseOtherFormats(top, name);
  return signature->format;
}

void RefuseOtherFormats(std::string_view top, const std::string& name) {
  if (const Signature* signature = SignatureOf(top, name)) {
    FailInput("{} is {}, not a text table.\n{}", name, signature->what, signature->advice);
  }
}

}  // namespace twofold
