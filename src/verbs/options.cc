// The one table of verbs and options. It gives the program its flags and help, and a package its
// keywords. To add an option, add its row here and read it in the verb, through Request::Get.

#include "verbs/options.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "steps/plan/make_plan.h"

namespace twofold {

// Each is defined in the file of its name, or beside the verb that it serves.
using VerbFunction = void(const Job&, Delivery&);
VerbFunction ReleaseVerb, EvaluateVerb, SchemaVerb, ExperimentVerb, AuditVerb, PlanVerb,
    RandomizeVerb, ServeVerb, TallyVerb, EstimateVerb, FitVerb, RestoreVerb, KeygenVerb,
    SentencesVerb, ReplicateVerb, LedgerVerb, IdsVerb, IntervalVerb, ForecastVerb, ReceiptVerb,
    ShufflesVerb, SpellVerb, OptionsVerb, DraftVerb;
// These are in the folder `workbench`.
VerbFunction FormatVerb, PreviewVerb, CellsVerb, HeadcountVerb, EditVerb, CheckVerb, HistogramVerb,
    PromiseVerb, OutlookVerb, AccountVerb, CommandsVerb;

namespace {

template <auto kParse>
void Parses(std::string_view text) {
  std::ignore = kParse(text);
}

void CheckDecimalMark(std::string_view text) {
  if (text != "." && text != ",") FailUsage(R"({} takes "." or ",".)", Option("decimal"));
}

// clang-format off
std::vector<Verb> MakeVerbs() {
  using enum OptionType;
  using enum Need;
  using enum Listed;

  const OptionRow threads = {"threads", kCount, "N", "How many threads to use"};
  const OptionRow unit = {"unit", kName, "TABLE", "Of linked tables, the one that holds the people"};
  const OptionRow key = {"key", kKey, "FILE", "From `twofold keygen`; as secret as the input"};
  const OptionRow shuffle = {"shuffle", kSwitch, "", "Write the rows in random order (default)"};
  const OptionRow no_shuffle = {"no-shuffle", kSwitch, "", "Publish the order of the input too"};
  const OptionRow rows_are_people = {"rows-are-people", kSwitch, "",
                                     "No person has two rows, although an id repeats"};
  const OptionRow receipt = {"receipt", kOutput, "FILE", "Instead of OUTPUT.receipt.json"};
  const OptionRow table = {"output", kOutput, "FILE", "Its extension gives the format", kInProgram};
  const OptionRow answered = {"plan", kStored, "PLAN", "The plan that they answer", kRequired};
  const OptionRow reports = {"reports", kReports, "REPORTS",
                             "Files or folders; - for standard input", kArgument};
  const OptionRow skip = {"skip-invalid", kSwitch, "", "Count invalid reports and leave them out"};
  const OptionRow force = {"force", kSwitch, "", "Replace existing outputs"};
  const OptionRow quiet = {"quiet", kSwitch, "", "Warnings and errors only"};

  const OptionSection budget = {"Budget (give one epsilon)", kInHelp, {
      {"epsilon", kNumber, "E", "For a whole person, 0.01 to 1000"},
      {"column-epsilon", kNumber, "E", "For each protected column"},
      {"trust", kText, "WHO", "nobody (default), or curator for far less noise", kOptional,
       Parses<ParseTrust>},
      {"delta", kNumber, "D", "The δ that goes with a curator (1e-9)"},
      {"method", kText, "NAME", "joint (default), secondary, invariant or uniform", kOptional,
       Parses<ParseMethod>}}};
  const OptionSection questions = {"Dividing ε", kInHelpAll, {
      {"split", kNumber, "SHARE", "Of ε, for the model; the rest is for each row"},
      {"question-columns", kText, "N|auto", "The most columns in a question (auto)",
       kOptional, Parses<ParseQuestionColumns>}}};
  const OptionSection roles = {"Columns (all are protected by default)", kInHelp, {
      {"keep", kNames, "COLS", "These are published as they are"},
      {"drop", kNames, "COLS", "These are left out"},
      {"protect", kNames, "COLS", "These are protected; needs --rest"},
      {"rest", kText, "keep|drop", "What to do with the other columns", kOptional,
       Parses<ParseRest>}}};
  const OptionRow person = {"person", kNames, "COLS", "Rows that agree in COLS are one person"};
  const OptionRow max_rows = {"max-rows", kCount, "N", "The most rows released for a person"};
  const OptionRow per_person = {"per-person", kNames, "COLS",
                                "These are the same in all of a person's rows"};
  const OptionSection people = {"Several rows for a person", kInHelpAll, {
      person, max_rows, per_person, unit}};
  const OptionSection reading = {"Reading", kInHelpAll, {
      {"delimiter", kSeparator, "CHAR", "The separator; \"tab\" for a tab"},
      {"encoding", kText, "NAME", "Such as utf-8, gbk or cp1252"},
      {"header", kSwitch, "", "The first row names the columns"},
      {"no-header", kSwitch, "", "The first row is a person"},
      {"skip-rows", kCount, "N", "Lines to skip above the table"},
      {"sheet", kText, "NAME", "A worksheet, or a table of a database"},
      {"decimal", kText, "CHAR", "The decimal mark, . or ,", kOptional, CheckDecimalMark},
      {"date-order", kText, "ORDER", "ymd, dmy or mdy", kOptional, Parses<ParseDateOrder>}}};
  const OptionSection writing = {"Writing", kInHelpAll, {
      {"output-delimiter", kSeparator, "CHAR", "The separator of a CSV output"},
      {"excel", kSwitch, "", "CSV with a byte-order mark and CRLF"},
      {"raw-text", kSwitch, "", "Do not escape cells that look like formulas"}}};
  const OptionSection running = {"Running", kInHelpAll, {threads, quiet}};
  const OptionSection running_with_results = {"Running", kInHelpAll, {
      threads,
      {"quiet", kSwitch, "", "No notes and no progress"}}};
  const OptionSection account = {"Ledger", kInHelpAll, {
      {"ledger", kFile, "FILE", "Add what this spends to the account of these people"},
      {"cap", kNumber, "E", "Refuse to take the ledger past this ε, from now on"}}};
  const OptionRow page = {"html", kOutput, "FILE", "Also write a page to publish with the table"};
  const OptionRow sentences = {"sentences", kFile, "FILE", "Your wording of the page; see `twofold sentences`"};
  const OptionRow tables = {"tables", kTable, "INPUT", "With a linked schema: where its public tables are"};
  const OptionRow curated = {"curated", kSwitch, "", "The caller is the curator of this plan"};
  const OptionRow disjoint = {"disjoint", kSwitch, "", "No part of the reports is a copy of another"};
  const OptionRow examined = {"data", kTable, "", "A table, or linked tables", kRequired};
  const OptionRow reviewed = {"schema", kSchema, "", "As TOML", kRequired};
  const OptionRow spent = {"epsilon", kNumber, "", "For a whole person"};

  return {
  {"release", ReleaseVerb, "Publish a table under differential privacy",
   "examples/people.csv -o public.csv --schema examples/people.toml --epsilon 4", {
    {"Options", kInHelp, {
      {"data", kTable, "INPUT", "A table, - for standard input, or linked tables", kArgument},
      table,
      {"schema", kSchema, "FILE", "The columns and their values; a curator needs none"},
      page, force}},
    budget, roles,
    {"Order", kInHelpAll, {shuffle, no_shuffle}},
    {people.title, kInHelpAll, {person, max_rows, per_person, unit, rows_are_people}},
    account, questions,
    {"More outputs", kInHelpAll, {
      receipt, sentences,
      {"schema-out", kOutput, "FILE", "The schema that a curator found; it is public"},
      {"tally", kOutput, "FILE", "The counts of the reports, for `twofold estimate`"}}},
    {"Repeatable runs", kInHelpAll, {
      key,
      {"id", kName, "COL", "With --key: repeat each person's report across waves"}}},
    reading, writing, running}},

  {"app", nullptr, "Open the workbench, which makes a release in your browser", "examples", {
    {"Options", kInHelp, {
      {"folder", kFile, "FOLDER", "Where your tables are; the current one by default", kOptionalArgument},
      {"port", kCount, "N", "On 127.0.0.1; a free one by default"},
      {"open", kSwitch, "", "Open the browser (default)"},
      {"no-open", kSwitch, "", "Only print the address"}}}}},

  {"evaluate", EvaluateVerb, "Compare a release with its original (private)",
   "examples/people.csv public.csv --schema examples/people.toml --html report.html", {
    {"Options", kInHelp, {
      {"original", kTable, "ORIGINAL", "The raw table; reading options apply to it", kArgument},
      {"released", kTable, "RELEASED", "Its release", kArgument},
      {"schema", kSchema, "FILE", "The schema of the release"},
      {"json", kSwitch, "", "Print every figure as JSON"},
      {"html", kOutput, "FILE", "Also write a report, which is private"},
      {"force", kSwitch, "", "Replace an existing report"}}},
    {"Disclosure risk", kInHelp, {
      {"quasi", kNames, "COLS", "The columns that an attacker may know"},
      {"sensitive", kName, "COL", "The column that they want to learn"}}},
    roles,
    {"The budget", kInHelpAll, {
      {"receipt", kStored, "FILE", "Instead of RELEASED.receipt.json"}}},
    people, reading, running_with_results}},

  {"replicate", ReplicateVerb, "Release a release again, for intervals on any statistic",
   "public.csv -o replicates", {
    {"Options", kInHelp, {
      {"table", kTable, "TABLE", "As it was published; never the original", kArgument},
      {"output", kOutput, "DIR", "For 01.csv, 02.csv and so on, in the table's format", kInProgram},
      {"receipt", kStored, "FILE", "Instead of TABLE.receipt.json"},
      {"count", kCount, "N", "How many to make (20)"},
      force, threads, quiet}}}},

  {"ledger", LedgerVerb, "Show what the releases in a ledger have spent", "examples/ledger.json", {
    {"Options", kInHelp, {
      {"ledger", kFile, "FILE", "From `twofold release --ledger`", kArgument},
      {"json", kSwitch, "", "Print it as JSON"}}}}},

  {"schema", SchemaVerb, "Draft a schema, to be reviewed", "examples/people.csv -o people.toml", {
    {"Options", kInHelp, {
      {"data", kTable, "INPUT", "A table, - for standard input, or linked tables", kArgument},
      {"output", kOutput, "FILE", "Instead of standard output"},
      {"missing", kNames, "SPELLINGS", "These cells mean missing, such as N or -9"},
      {"min-count", kCount, "N", "List nothing that fewer people have (10)"},
      person, max_rows, unit,
      {"threads", kCount, "N", "All cores by default"},
      {"force", kSwitch, "", "Replace an existing file"},
      {"quiet", kSwitch, "", "Print only warnings and errors"}}},
    roles, reading}},

  {"experiment", ExperimentVerb, "Repeat the paper's experiment on a table (private)",
   "examples/people.csv -o experiment --schema examples/people.toml --runs 2", {
    {"Options", kInHelp, {
      {"data", kTable, "INPUT", "The table of people; - for standard input", kArgument},
      {"output", kOutput, "DIR", "For figure1.svg and results.csv", kRequired},
      {"schema", kSchema, "FILE", "The columns and their values"},
      {"runs", kCount, "N", "For each method and size (10)"},
      {"force", kSwitch, "", "Replace existing results"}}},
    roles, reading, running_with_results}},

  {"audit", AuditVerb, "Test the guarantee of a plan and of the randomizer",
   "--schema examples/people.toml --epsilon 4", {
    {"What to audit (give one)", kInHelp, {
      {"plan", kStored, "FILE", "A plan from `twofold plan`"},
      {"schema", kSchema, "FILE", "A schema, with a budget"}}},
    {"Options", kInHelp, {
      {"json", kSwitch, "", "Print every figure as JSON"},
      {"trials", kCount, "N", "For each test; more are stricter"},
      tables}},
    budget, roles, questions,
    {"Running", kInHelpAll, {threads, {"quiet", kSwitch, "", "No progress"}}}}},

  {"plan", PlanVerb, "Choose the questions of a collection, and forecast its errors",
   "--schema examples/people.toml --epsilon 4 -o plan.json --rows 5000", {
    {"Options", kInHelp, {
      {"schema", kSchema, "FILE", "The columns and their values; see `twofold schema`"},
      {"output", kOutput, "PLAN", "The plan, to be published"},
      {"rows", kCount, "N", "Forecast the errors for N people"},
      {"json", kSwitch, "", "Print the forecast as JSON"},
      tables,
      {"force", kSwitch, "", "Replace an existing plan"}}},
    budget, roles, questions,
    {"Running", kInHelpAll, {{"quiet", kSwitch, "", "No summary"}}}}},

  {"randomize", RandomizeVerb, "Turn each row into a randomized report",
   "examples/people.csv --plan plan.json -o reports.jsonl --max-epsilon 4", {
    {"Options", kInHelp, {
      {"data", kTable, "INPUT", "The table of people; - for standard input", kArgument},
      {"plan", kStored, "PLAN", "From `twofold plan`", kRequired},
      {"output", kOutput, "REPORTS", "JSON Lines; may be .gz or .zst", kInProgram},
      {"max-epsilon", kNumber, "E", "Refuse a plan that spends more"},
      shuffle, no_shuffle, rows_are_people,
      {"force", kSwitch, "", "Replace an existing output"}}},
    {"Repeatable runs", kInHelp, {
      key,
      {"id", kName, "COL", "With --key: repeat reports across waves"}}},
    account, reading, running,
    {"Parts of a table", kNever, {curated}}}},

  {"serve", ServeVerb, "Serve a plan as a survey page on this machine",
   "--plan plan.json -o survey.jsonl", {
    {"Options", kInHelp, {
      {"plan", kStored, "PLAN", "From `twofold plan`", kRequired},
      {"output", kOutput, "REPORTS", "Reports are appended to it", kRequired},
      {"port", kCount, "N", "On 127.0.0.1; 8080 by default, 0 for a free one"},
      {"kiosk", kSwitch, "", "For a shared device: one person after another"},
      sentences,
      {"quiet", kSwitch, "", "Only the address, warnings and errors"}}},
    {"One report for each person who signs in", kInHelp, {
      {"id", kName, "HEADER", "The header in which a proxy names the person"},
      {"key", kKey, "FILE", "From `twofold keygen`; it hides the names"}}}}},

  {"tally", TallyVerb, "Count reports, and merge tallies",
   "reports.jsonl --plan plan.json -o tally.json", {
    {"Options", kInHelp, {
      {"reports", kReports, "REPORTS_OR_TALLY", reports.help, kArgument},
      answered,
      {"output", kOutput, "TALLY", "Their sum, which may be published", kInProgram},
      skip, force, threads, quiet}},
    {"Parts of a table", kNever, {
      disjoint, curated,
      {"counts", kStored, "", "The exact counts of all parts, which get their noise here"}}}}},

  {"estimate", EstimateVerb, "Give shares with 95% intervals from a tally",
   "tally.json --by sex,smoker", {
    {"Options", kInHelp, {
      {"tally", kStored, "TALLY", "From `twofold tally` or `twofold release --tally`", kArgument},
      {"by", kNames, "COLS", "One column, or two for their joint shares (required)"},
      {"json", kSwitch, "", "Print JSON, with the unbiased estimates too"}}}}},

  {"fit", FitVerb, "Learn a model from reports", "reports.jsonl --plan plan.json -o model.json", {
    {"Options", kInHelp, {
      reports, answered,
      {"output", kOutput, "MODEL", "The model, which may be published", kInProgram},
      {"tally", kStored, "TALLY", "Fit this tally; REPORTS may then be a random sample"},
      skip, force, threads, quiet}},
    {"Parts of a table", kNever, {curated}}}},

  {"restore", RestoreVerb, "Turn reports and their model into a table",
   "reports.jsonl --model model.json -o restored.csv", {
    {"Options", kInHelp, {
      reports,
      {"model", kStored, "MODEL", "From `twofold fit`", kRequired},
      table, receipt, page, shuffle, no_shuffle,
      {"key", kKey, "FILE", "Draw the same rows again; see `twofold keygen`"},
      skip, force, threads, quiet}},
    {"The page", kInHelpAll, {sentences}},
    writing,
    {"Parts of a table", kNever, {
      disjoint, curated,
      {"types", kTable, "", "A table whose columns have the types of the kept ones"},
      {"part-secret", kText, "", "Restore one part, with draws from this and no receipt"}}}}},

  {"keygen", KeygenVerb, "Make a secret key for repeatable runs", "-o secret.key", {
    {"Options", kInHelp, {
      {"output", kOutput, "FILE", "Readable by its owner alone", kRequired},
      {"force", kSwitch, "", "Replace an existing key, which is then lost"},
      {"quiet", kSwitch, "", "No summary"}}}}},

  {"sentences", SentencesVerb, "Write the sentences of the survey and the public page, to change them",
   "--language de -o sentences.toml", {
    {"Options", kInHelp, {
      {"language", kText, "TAG", "en (default), de, fr, es, zh or ar"},
      {"output", kOutput, "FILE", "Instead of standard output"},
      {"force", kSwitch, "", "Replace an existing file"},
      {"quiet", kSwitch, "", "No summary"}}}}},

  {"forecast", ForecastVerb, "", "", {
    {"Options", kNever, {
      {"plan", kStored, "", "The plan whose errors are forecast", kRequired},
      {"rows", kCount, "", "How many people answer", kRequired}}}}},

  {"receipt", ReceiptVerb, "", "", {
    {"Options", kNever, {
      {"model", kStored, "", "What the parts of a table will be restored with", kRequired},
      {"tally", kStored, "", "The tally of all their reports", kRequired},
      reports, shuffle}}}},

  {"ids", IdsVerb, "", "", {
    {"Options", kNever, {
      {"plan", kStored, "", "The plan of a table that is randomized in parts", kRequired},
      {"data", kTable, "", "Some of its columns, with all the rows of some people", kRequired}}}}},

  {"options", OptionsVerb, "", "", {
    {"Options", kNever, {{"of", kText, "", "The verb whose options are listed", kRequired}}}}},

  {"spell", SpellVerb, "", "", {
    {"Options", kNever, {{"data", kTable, "", "Its first column is read as text", kRequired}}}}},

  {"shuffles", ShufflesVerb, "", "", {
    {"Options", kNever, {
      {"receipt", kStored, "", "Of the release whose statistic is examined", kRequired}}}}},

  {"interval", IntervalVerb, "", "", {
    {"Options", kNever, {
      {"statistics", kStored, "", "Of a release, its replicates and its shuffles", kRequired},
      {"receipt", kStored, "", "Tells which pairs of columns are rough or not measured"},
      {"level", kNumber, "", "The confidence (0.95)"}}}}},

  {"format", FormatVerb, "", "", {{"Options", kNever, {examined}}}},

  {"preview", PreviewVerb, "", "", {
    {"Options", kNever, {examined, unit, {"schema", kSchema, "", "It may say how to read"}}},
    reading}},

  {"draft", DraftVerb, "", "", {{"Options", kNever, {examined, person, unit}}, roles, reading}},

  {"cells", CellsVerb, "", "", {{"Options", kNever, {examined, reviewed}}, reading}},

  {"headcount", HeadcountVerb, "", "", {{"Options", kNever, {examined, reviewed}}, reading}},

  {"edit", EditVerb, "", "", {
    {"Options", kNever, {reviewed, {"edits", kStored, "", "A list of changes to make"}}}}},

  {"check", CheckVerb, "", "", {{"Options", kNever, {reviewed}}}},

  {"histogram", HistogramVerb, "", "", {
    {"Options", kNever, {
      reviewed,
      {"column", kStored, "", "Its path in the schema", kRequired},
      {"cells", kStored, "", "What the verb `cells` gave for it", kRequired}}}}},

  {"promise", PromiseVerb, "", "", {{"Options", kNever, {spent}}}},

  {"outlook", OutlookVerb, "", "", {
    {"Options", kNever, {reviewed, tables, {"rows", kCount, "", "How many people", kRequired}}},
    budget}},

  {"account", AccountVerb, "", "", {
    {"Options", kNever, {
      {"ledger", kFile, "", "It need not exist yet", kRequired},
      {"cap", kNumber, "", "Its new cap"},
      spent}}}},

  {"commands", CommandsVerb, "", "", {
    {"Options", kNever, {{"release", kStored, "", "The options of a release", kRequired}}}}},
  };
}
// clang-format on

}  // namespace

std::vector<const OptionRow*> Verb::rows() const {
  std::vector<const OptionRow*> all;
  for (const OptionSection& section : sections) {
    for (const OptionRow& row : section.rows) all.push_back(&row);
  }
  return all;
}

const OptionRow* Verb::Find(std::string_view option) const {
  const std::vector<const OptionRow*> all = rows();
  const auto found = std::ranges::find(all, option, &OptionRow::name);
  return found == all.end() ? nullptr : *found;
}

const std::vector<Verb>& Verbs() {
  static const std::vector<Verb> verbs = MakeVerbs();
  return verbs;
}

const Verb& VerbNamed(std::string_view name) {
  const auto found = std::ranges::find(Verbs(), name, &Verb::name);
  if (found == Verbs().end()) throw std::logic_error(fmt::format("there is no verb {}", name));
  return *found;
}

const OptionRow& OptionNamed(std::string_view name) {
  for (const Verb& verb : Verbs()) {
    if (const OptionRow* row = verb.Find(name)) return *row;
  }
  throw std::logic_error(fmt::format("there is no option {}", name));
}

}  // namespace twofold
