#include "base/text.h"
#include "language/language.h"
#include "verbs/delivery.h"

namespace twofold {

void SentencesVerb(const Job& job, Delivery& result) {
  if (job.On("force") && !job.Has("output")) FailUsage("{} goes with -o.", Option("force"));
  const std::string tag = job.Text("language").value_or("en");
  const std::optional<std::string_view> text = ShippedSentences(tag);
  if (!text) {
    FailUsage("twofold has no sentences in {}.\nTranslate one of these: {}.", Quoted(tag),
              ShippedLanguages());
  }
  result.Store("sentences", [&] { return std::string(*text); });
  if (!job.Has("output") && !job.context().in_memory)
    result.outputs().Stage("-").Write(result.file);
  if (job.Path("output").value_or("-") == "-") return;
  result.closing = Say("Wrote {}. Keep the lines that you change, and pass it with {}.\n",
                       result.output_name(), Option("sentences"));
}

}  // namespace twofold
