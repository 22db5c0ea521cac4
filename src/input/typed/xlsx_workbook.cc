#include "input/typed/xlsx_workbook.h"

#include <functional>
#include <map>
#include <utility>

#include "base/fail.h"
#include "formats/limits.h"

namespace twofold {
namespace {

using std::filesystem::path;
using OnElement = std::function<void(std::string_view, XmlAttributes)>;

constexpr size_t kMaxStringBytes = size_t{1} << 30;

void ForEachElement(const path& file, const path& part, OnElement action) {
  struct Handler final : XmlHandler {
    OnElement action;
    void Start(std::string_view name, XmlAttributes attributes) override {
      action(name, attributes);
    }
  } handler;
  handler.action = std::move(action);
  XmlPart::Parse(file, part.string(), handler);
}

struct Link {
  std::string kind;
  path part;
};

/// The parts that `part` points to, by their ids.
std::map<std::string, Link, std::less<>> Links(const path& file, const path& part) {
  std::map<std::string, Link, std::less<>> links;
  const path folder = part.parent_path();
  const path list = folder / "_rels" / (part.filename().string() + ".rels");
  ForEachElement(file, list, [&](std::string_view name, XmlAttributes link) {
    if (name != "Relationship") return;
    links[std::string(link["Id"])] = {path(link["Type"]).filename().string(),
                                      (folder / link["Target"]).lexically_normal().relative_path()};
  });
  return links;
}

std::vector<NumberStyle> LoadStyles(const path& file, const path& part) {
  std::vector<NumberStyle> styles;
  std::map<int64_t, std::string> codes;
  bool of_cells = false;
  ForEachElement(file, part, [&](std::string_view name, XmlAttributes attributes) {
    const int64_t id = ReadInteger(attributes["numFmtId"]).value_or(0);
    if (name == "numFmt") codes[id] = attributes["formatCode"];
    if (name == "cellXfs" || name == "cellStyleXfs") of_cells = name == "cellXfs";
    if (name == "xf" && of_cells) styles.push_back(StyleOfFormat(id, codes[id]));
  });
  return styles;
}

class StringsHandler final : public XmlHandler {
 public:
  StringsHandler(std::string source, TextColumn& strings)
      : source_(std::move(source)), strings_(strings) {}

  void Start(std::string_view name, XmlAttributes /*attributes*/) override { cell_.Start(name); }
  void Text(std::string_view text) override { cell_.Text(text, source_); }
  void End(std::string_view name) override {
    cell_.End(name);
    if (name != "si") return;
    UnescapeCellText(cell_.text());
    strings_.Add(cell_.text());
    cell_.text().clear();
    if (strings_.bytes().size() + 4 * strings_.size() > kMaxStringBytes) {
      FailInput(In(source_),
                "the workbook holds more than 1 GB of distinct text.\nSave it as CSV.");
    }
  }

 private:
  std::string source_;
  TextColumn& strings_;
  CellText cell_;
};

}  // namespace

Workbook Workbook::Load(const path& file) {
  path main = "xl/workbook.xml";
  for (const auto& [id, link] : Links(file, "")) {
    if (link.kind == "officeDocument") main = link.part;
  }
  Workbook book;
  const auto links = Links(file, main);
  ForEachElement(file, main, [&](std::string_view name, XmlAttributes attributes) {
    if (attributes["date1904"] == "1" || attributes["date1904"] == "true") book.from_1904 = true;
    const auto link = links.find(attributes["id"]);
    if (name != "sheet" || link == links.end() || link->second.kind != "worksheet") return;
    const std::string_view state = attributes["state"];
    book.sheets.push_back({std::string(attributes["name"]), link->second.part.string(),
                           !state.empty() && state != "visible"});
  });
  for (const auto& [id, link] : links) {
    if (link.kind == "styles") book.styles = LoadStyles(file, link.part);
    if (link.kind == "sharedStrings") {
      StringsHandler handler(file.string(), book.strings);
      XmlPart::Parse(file, link.part.string(), handler);
    }
  }
  return book;
}

void CellText::Start(std::string_view element) {
  if (element == "rPh") phonetic_ = true;
  inside_ = !phonetic_ && (element == "t" || element == "v");
}

void CellText::End(std::string_view element) {
  if (element == "rPh") phonetic_ = false;
  inside_ = false;
}

void CellText::Text(std::string_view text, const std::string& source) {
  if (inside_) text_ += text;
  if (text_.size() > kMaxCellBytes) {
    FailInput(In(source), "a cell is longer than {} MB.", kMaxCellBytes >> 20);
  }
}

}  // namespace twofold
