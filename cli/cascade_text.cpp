#include "cascade_text.hpp"

#include <algorithm>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"

namespace hullproof::cli {
namespace {

void describe_shared(const Document& answer, Text& text) {
  constexpr std::size_t most_shown = 10;
  const Document shared = answer["shared_points"];
  text.line(
      "not-disjoint: {} with more than one label, so no DCHD exists and no network separates the "
      "classes",
      counted(shared.size(), "point"));
  for (std::size_t k = 0; k < std::min(shared.size(), most_shown); ++k) {
    const Document classes = answer["shared_classes"][k];
    text.line("  line {} ({}) and line {} ({})", shared[k][0], text.name(classes[0]), shared[k][1],
              text.name(classes[1]));
  }
  if (shared.size() > most_shown) text.line("  --json lists them all");
}

}  // namespace

void describe_structure(const Document& answer, Text& text) {
  text.counts(answer);
  if (answer["shared_points"]) describe_shared(answer, text);
  if (answer["category"]) text.line("{}", answer["category"]);
  for (const Document inner : answer["inner_points"]) {
    text.line("  line {} ({}) lies in the hull of {} ({})", inner["line"],
              text.name(inner["class"]), lines_text(inner["hull"]), text.name(inner["hull_class"]));
  }
  if (answer["whole_class"]) {
    text.line("  the hull of {} holds no point of {}", text.name(answer["whole_class"]),
              text.name(answer["split_class"]));
  }
  if (!answer["parts"]) return;
  std::vector<std::string> counts;
  for (const Document label : answer["class_names"])
    counts.push_back(answer["parts_by_class"][label.text()].text() + " of " + text.name(label));
  text.line("{} parts: {}", answer["parts"], fmt::join(counts, ", "));
}

void describe_distances(const Document& answer, Text& text) {
  if (const Document distortion = answer["distortion"]) {
    text.line("|dz|^2/|dx|^2 over the pairs of {} {} points:",
              distortion["sampled"] ? "a sample of" : "all", distortion["points"]);
    for (const char* key : {"smallest", "largest"}) {
      const Rational ratio = distortion[key]["ratio"].number();
      const std::string lines = lines_text(distortion[key]["lines"]);
      answer["is_enclosed"]
          ? text.uncertified("  {} about {}, at {}", key, approximate(ratio), lines)
          : text.line("  {} {}, at {}", key, describe(ratio), lines);
    }
  }
  if (!answer["margins"]) return;
  const bool is_contraction = static_cast<bool>(answer["distance_squared"]);
  text.line("squared output margins{}:",
            is_contraction ? "; each band is at least as wide in the input" : "");
  for (const Document finding : answer["margins"]) {
    std::string words = finding["verdict"].text();
    if (const Document margin = finding["margin_squared"]) {
      const Rational lower = margin["lower"].number();
      words = lower == margin["upper"].number() ? describe(lower) : range_text(margin);
    }
    text.line("  {} against {}: {}", text.name(finding["first"]), text.name(finding["second"]),
              words);
  }
}

void describe_cascade(const Document& answer, Text& text) {
  const Document units = answer["hidden_units"];
  text.line("separated: Theorem 11 holds with {} of {} units, in {}-bit weights",
            counted(units.size(), "orthogonal bidirectional layer"), list_text(units, " and "),
            answer["weight_bits"]);
  text.line("for all real inputs, {} <= |dz|^2/|dx|^2 <= 1", answer["distance_squared"]["lower"]);
  describe_distances(answer, text);
}

}  // namespace hullproof::cli
