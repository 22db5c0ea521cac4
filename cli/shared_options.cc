#include "shared_options.h"

#include "base/fail.h"
#include "base/names.h"

namespace twofold::cli {
namespace {

char ParseDelimiter(std::string_view option, const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || text[0] == '"' || text[0] == '\n' || text[0] == '\r') {
    FailUsage("{} takes one character other than a quote, or \"tab\".", option);
  }
  return text[0];
}

}  // namespace

void AddBudget(Command& command, Budget& budget) {
  command.Section("Budget (give one epsilon)");
  command.Option("--epsilon", "E", budget.epsilon, "For a whole person, 0.01 to 1000");
  command.Option("--column-epsilon", "E", budget.column_epsilon, "For each protected column");
  command.Parsed(
      "--method", "NAME", [&](const std::string& text) { budget.method = ParseMethod(text); },
      "joint (default), secondary, invariant or uniform");
  command.Option("--split", "SHARE", budget.split, "The first report's share in secondary (0.4)");
}

void AddRoles(Command& command, Roles& roles) {
  command.Section("Columns (all are protected by default)");
  command.List("--keep", roles.keep, "These are published as they are");
  command.List("--drop", roles.drop, "These are left out");
  command.List("--protect", roles.protect, "These are protected; needs --rest");
  command.Parsed(
      "--rest", "keep|drop", [&](const std::string& text) { roles.rest = ParseRest(text); },
      "What to do with the other columns");
}

void AddUnit(Command& command, std::optional<std::string>& unit) {
  command.Option("--unit", "TABLE", unit, "Of linked tables, the one that holds the people");
}

void AddPeople(Command& command, std::optional<std::string>& unit, Grouping& grouping) {
  command.Section("Several rows for a person", /*rare=*/true);
  command.Option("--person", "COL", grouping.person, "Rows with the same COL are one person");
  command.Option("--max-rows", "N", grouping.max_rows, "The most rows released for a person");
  command.List("--per-person", grouping.per_person, "These are the same in all of a person's rows");
  AddUnit(command, unit);
}

void AddReading(Command& command, ReadOptions& options) {
  command.Section("Reading", /*rare=*/true);
  command.Parsed(
      "--delimiter", "CHAR",
      [&](const std::string& text) { options.delimiter = ParseDelimiter("--delimiter", text); },
      "The separator; \"tab\" for a tab");
  command.Option("--encoding", "NAME", options.encoding, "Such as utf-8, gbk or cp1252");
  const auto set_header = [&options](bool header) {
    if (options.header == !header) FailUsage("--header and --no-header exclude each other.");
    options.header = header;
  };
  command.Flag("--header", [set_header] { set_header(true); }, "The first row names the columns");
  command.Flag("--no-header", [set_header] { set_header(false); }, "The first row is a person");
  command.Option("--skip-rows", "N", options.skip_rows, "Lines to skip above the table");
  command.Option("--sheet", "NAME", options.sheet, "A worksheet, or a table of a database");
  command.Parsed(
      "--decimal", "CHAR",
      [&](const std::string& text) {
        if (text != "." && text != ",") FailUsage("--decimal takes \".\" or \",\".");
        options.decimal = text[0];
      },
      "The decimal mark, . or ,");
  command.Parsed(
      "--date-order", "ORDER",
      [&](const std::string& text) { options.date_order = ParseDateOrder(text); },
      "ymd, dmy or mdy");
}

void AddWriting(Command& command, WriteOptions& options) {
  command.Section("Writing", /*rare=*/true);
  command.Parsed(
      "--output-delimiter", "CHAR",
      [&](const std::string& text) {
        options.delimiter = ParseDelimiter("--output-delimiter", text);
      },
      "The separator of a CSV output");
  command.Flag("--excel", options.excel, "CSV with a byte-order mark and CRLF");
  command.Flag("--raw-text", options.raw_text, "Do not escape cells that look like formulas");
}

}  // namespace twofold::cli
