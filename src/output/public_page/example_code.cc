#include "output/public_page/example_code.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/json.h"
#include "base/text.h"
#include "formats/file_format.h"
#include "steps/receipt/grades.h"

namespace twofold {
namespace {

// A string that Quoted writes is one in Python and in R too.

/// One expression in both languages.
struct Snippet {
  std::string python;
  std::string r;
};

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' || c == '_' ||
           c == '-';
  };
  std::string word = text.starts_with('-') ? "./" : "";
  if (std::ranges::all_of(text, plain)) return word.append(text);
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return "'" + word + "'";
}

/// Reads the file `path`, or the `table` in it, so that no cell changes.
Snippet ReadTable(const std::string& path, const std::string& table, const Json& recipe) {
  const std::string file = Quoted(path);
  const std::optional<Format> format = FormatByExtension(path);
  if (format == Format::kParquet)
    return {fmt::format("pd.read_parquet({})", file), fmt::format("arrow::read_parquet({})", file)};
  if (format == Format::kStata)
    return {fmt::format("pd.read_stata({})", file),
            fmt::format("haven::as_factor(haven::read_dta({}))", file)};
  if (format == Format::kSpss)
    return {fmt::format("pd.read_spss({})", file),
            fmt::format("haven::as_factor(haven::read_sav({}))", file)};
  if (format == Format::kXlsx) {
    return {
        fmt::format("pd.read_excel({}, dtype=object, keep_default_na=False, na_values=\"\")", file),
        fmt::format("readxl::read_excel({})", file)};
  }
  if (format == Format::kSqlite) {
    std::string name;
    for (const char c : table) name.append(c == '"' ? 2 : 1, c);
    return {fmt::format("pd.read_sql({}, sqlite3.connect({}))",
                        Quoted("SELECT * FROM \"" + name + "\""), file),
            fmt::format(
                "DBI::dbReadTable(DBI::dbConnect(RSQLite::SQLite(), {}), {}, check.names = FALSE)",
                file, Quoted(table))};
  }
  const std::string delimiter =
      recipe.value("output_delimiter", path.find(".tsv") == std::string::npos ? "," : "\t");
  const bool usual = delimiter == ",";
  return {fmt::format("pd.read_csv({}{}, dtype=str, keep_default_na=False)", file,
                      usual ? "" : ", sep=" + Quoted(delimiter)),
          fmt::format("read.csv({}{}, colClasses = \"character\", na.strings = NULL,\n"
                      "  check.names = FALSE, blank.lines.skip = FALSE)",
                      file, usual ? "" : ", sep = " + Quoted(delimiter))};
}

Snippet ReadRelease(const Json& receipt, const PublishedFiles& files) {
  const Json& recipe = receipt.at("recipe");
  if (!receipt.contains("tables"))
    return ReadTable(files.table, std::filesystem::path(files.table).stem(), recipe);
  Snippet all;
  for (const Json& table : receipt["tables"]) {
    if (table.at("role") == "left-out") continue;
    const std::string name = table.at("name");
    const auto part = std::ranges::find_if(
        files.parts, [&](const std::string& file) { return file.starts_with(name + "."); });
    const std::string in_folder = part == files.parts.end() ? name + ".csv" : *part;
    const Snippet one =
        ReadTable(FormatByExtension(files.table) == Format::kSqlite ? files.table
                                                                    : files.table + "/" + in_folder,
                  name, recipe);
    all.python += fmt::format("\n    {}: {},", Quoted(name), one.python);
    all.r += fmt::format("{}\n  {} = {}", all.r.empty() ? "" : ",", Quoted(name), one.r);
  }
  return {"{" + all.python + "\n}", "list(" + all.r + "\n)"};
}

/// The table of a receipt's column, as an expression of `t`, and the prefix of its columns' names.
std::pair<Snippet, std::string> FrameOf(const Json& receipt, const std::string& column) {
  for (const Json& table : receipt.value("tables", Json::array())) {
    const std::string name = table.at("name");
    if (column.starts_with(name + "."))
      return {{fmt::format("t[{}]", Quoted(name)), fmt::format("t[[{}]]", Quoted(name))},
              name + "."};
  }
  return {{"t", "t"}, ""};
}

/// What a column offers as an example, the best first.
enum class Example { kCategory, kNumber, kDate, kNone };

/// Lower is better: by its kind, and then by its grade.
std::pair<Example, size_t> Suitability(const Json& column) {
  const std::string type = column.value("type", "");
  const bool is_own = column.contains("shares") && !column.contains("weight") &&
                      !column.contains("since") && !column["values"][0].is_null() &&
                      !column.at("name").get<std::string>().starts_with("count(");
  Example kind = type == "integer" || type == "decimal" ? Example::kNumber : Example::kDate;
  if (type.empty() || column.contains("bands")) kind = Example::kCategory;
  if (!is_own) kind = Example::kNone;
  return {kind, GradeRank(column.value("grade", ""))};
}

/// Which rows of `cells` have the commonest value, or lie below the middle edge.
Snippet Condition(const Json& column, const Snippet& cells) {
  const Example kind = Suitability(column).first;
  if (kind == Example::kCategory) {
    std::vector<double> shares = column.at("shares");
    for (size_t v = 0; v < shares.size(); ++v) {
      const Json& value = column["values"][v];
      if (value.is_null() || value == "(no row)") shares[v] = -1;
    }
    const std::string value = Quoted(
        column["values"][std::ranges::max_element(shares) - shares.begin()].get<std::string>());
    return {fmt::format("{}.astype(str) == {}", cells.python, value),
            fmt::format("{} %in% {}", cells.r, value)};
  }
  const Json& middle = column.at("bins")[column["bins"].size() / 2];
  if (kind == Example::kNumber) {
    return {fmt::format("pd.to_numeric({}, errors=\"coerce\") < {}", cells.python, middle.dump()),
            fmt::format("(as.numeric({}) < {}) %in% TRUE", cells.r, middle.dump())};
  }
  return {fmt::format("{}.astype(str) < {}", cells.python, middle.dump()),
          fmt::format("(as.character({}) < {}) %in% TRUE", cells.r, middle.dump())};
}

/// The lines of a function of `t` that gives one share, weighted if its table has a weight.
Snippet ShareFunction(const Json& receipt) {
  const Json& columns = receipt.at("columns");
  // The weighted shares of a raked column are known, so their interval would be a point.
  const Json totals = receipt.value("totals", Json::object());
  const auto rank = [&](const Json& one) {
    const auto [kind, grade] = Suitability(one);
    return std::tuple(kind == Example::kNone, totals.contains(one.at("name")), kind, grade);
  };
  const Json& column =
      *std::min_element(columns.begin(), columns.end(),
                        [&](const Json& a, const Json& b) { return rank(a) < rank(b); });
  if (Suitability(column).first == Example::kNone) return {"    return len(t)", "  NROW(t)"};
  const auto frame = FrameOf(receipt, column.at("name"));
  const auto cells = [&](const Json& one) -> Snippet {
    const std::string name = Quoted(one.at("name").get<std::string>().substr(frame.second.size()));
    return {fmt::format("{}[{}]", frame.first.python, name),
            fmt::format("{}[[{}]]", frame.first.r, name)};
  };
  const Snippet chosen = Condition(column, cells(column));
  for (const Json& weight : columns) {
    if (!weight.contains("weight") || FrameOf(receipt, weight.at("name")).second != frame.second)
      continue;
    return {fmt::format("    weight = pd.to_numeric({}, errors=\"coerce\")\n    return "
                        "weight[{}].sum() / weight.sum()",
                        cells(weight).python, chosen.python),
            fmt::format("  weight <- as.numeric({})\n  sum(weight[{}], na.rm = TRUE) / sum(weight, "
                        "na.rm = TRUE)",
                        cells(weight).r, chosen.r)};
  }
  return {fmt::format("    return ({}).mean()", chosen.python),
          fmt::format("  mean({})", chosen.r)};
}

}  // namespace

ExampleCode ExampleCodeFor(const Json& receipt, const PublishedFiles& given) {
  PublishedFiles files = given;
  if (files.table.empty()) files.table = receipt.contains("tables") ? "tables" : "table.csv";
  if (files.receipt.empty()) files.receipt = files.table + ".receipt.json";
  const Snippet read = ReadRelease(receipt, files);
  const Snippet share = ShareFunction(receipt);
  const bool database = FormatByExtension(files.table) == Format::kSqlite;
  return {fmt::format("{}import pandas as pd\nimport twofold\ntable = {}\ncopies = "
                      "twofold.replicate(table, {})\n"
                      "def share(t):\n{}\nprint(twofold.interval(share, table, copies))",
                      database ? "import sqlite3\n" : "", read.python, Quoted(files.receipt),
                      share.python),
          fmt::format("library(twofold)\ntable <- {}\ncopies <- replicates(table, {})\n"
                      "share <- function(t) {{\n{}\n}}\ninterval(share, table, copies)",
                      read.r, Quoted(files.receipt), share.r),
          fmt::format("twofold replicate {} -o replicates", ShellWord(files.table))};
}

}  // namespace twofold
