#include "output/pages/pair_finder.h"

#include <fmt/format.h>

#include "output/pages/page.h"

namespace twofold {
namespace {

Html ColumnList(const std::vector<Stair>& stairs, const Html& label, size_t chosen) {
  Html options;
  for (size_t i = 0; i < stairs.size(); ++i) {
    const Attribute style("class", fmt::format("k{}", i));
    options += i == chosen ? Element("option", {style, {"selected", ""}}, stairs[i].name)
                           : Element("option", {style}, stairs[i].name);
  }
  return Element("label", label + Element("select", options));
}

}  // namespace

Html PairFinder(const std::vector<Stair>& stairs, const FinderLabels& labels) {
  if (stairs.size() < 2) return {};
  // A chosen column shows its own row of entries, and its entry in every row. With two chosen,
  // that leaves the entries of the two columns and of their pair.
  // Only the lists are searched for the choice, since the entries are many.
  std::string rules;
  Html rows;
  for (size_t i = 0; i < stairs.size(); ++i) {
    rules += fmt::format(".finder .side:has(.k{0}:checked) + .found .f{0}{{display:block}}", i);
    Html row;
    for (size_t j = 0; j < stairs[i].squares.size(); ++j) {
      const Square& square = stairs[i].squares[j];
      if (square.colour.empty()) continue;
      const Html name = Label(stairs[i].name);
      row += Styled("p", fmt::format("f{}", j),
                    (j < i ? Element("strong", Label(stairs[j].name) + " × " + name) : name) +
                        ": " + square.text);
    }
    rows += Styled("div", fmt::format("f{}", i), row);
  }
  return Styled(
      "fieldset", "finder",
      Element("legend", labels.title) + Element("style", rules) +
          Styled("div", "side",
                 ColumnList(stairs, labels.first, 0) + ColumnList(stairs, labels.second, 1)) +
          Element("div", {{"class", "found"}, {"aria-live", "polite"}}, rows));
}

}  // namespace twofold
