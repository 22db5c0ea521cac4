#include "output/public_page/method.h"

#include "base/json.h"
#include "base/names.h"
#include "output/pages/page.h"
#include "output/public_page/guarantee.h"
#include "privacy/mechanism/plan.h"

namespace twofold {

Html ExplainMethod(const PageWords& say) {
  const Json& receipt = say.receipt();
  const std::string method = receipt.at("method");
  const bool curated = receipt.contains("delta");
  Html text = say(curated ? "cite_central" : "cite_local",
                  {{"version", LabelOf(receipt.at("version"))},
                   {"method", Element("code", method)},
                   {"budget", say.Budget()},
                   {"delta", say.Number(receipt.value("delta", 0.0))}});
  if (curated) {
    text +=
        " " + say(Preset::Of(ParseMethod(method)).mixture() ? "counted_pairs" : "counted_columns");
    text += " " + say(RowsComeFromPeople(receipt) ? "drawn_from_answers" : "drawn");
  } else {
    text += " " + say(method);
  }
  if (const double share = receipt.at("model_only_share"); share > 0 && RowsComeFromPeople(receipt))
    text += " " + say("model_only", {{"share", say.Share(share)}});
  if (receipt.contains("forbid")) text += " " + say("forbidden");

  Html identity = say("plan", {{"id", Element("code", LabelOf(receipt.at("plan")))}});
  if (receipt.contains("sha256"))
    identity += " " + say("checksum", {{"checksum", Element("code", LabelOf(receipt["sha256"]))}});
  return Element("blockquote", Element("p", text)) + Styled("p", "quiet", identity);
}

}  // namespace twofold
