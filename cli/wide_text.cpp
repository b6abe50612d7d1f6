#include "wide_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"

namespace hullproof::cli {
namespace {

std::string length_words(Towards side, const Rational& square) {
  return bound_text(side, root_towards(side, square, 6));
}

/// Rounded down, so that it is still a lower bound.
std::string share_words(const Rational& part_squared, const Rational& whole_squared) {
  const Rational percent = 100 * root_towards(Towards::below, part_squared / whole_squared, 8);
  return bound_text(Towards::below, decimal_towards(Towards::below, percent, 3)) + "%";
}

void describe_shares(const ProveResult& result, Answer& answer) {
  const std::vector<Finding>& margins = result.cascade.value().distances.margins;
  const std::vector<std::string> names = printable(result.points.class_names());
  if (!margins.empty())
    answer.line("margins, and the distances between the classes that limit them:");
  for (std::size_t k = 0; k < margins.size(); ++k) {
    const auto& [first, second] = margins[k].question;
    const Rational& limit = result.distances.value().nearest[first].squared;
    answer.fields["margins"][k]["class_distance_squared"] = to_string(limit);
    if (!margins[k].margin) continue;
    const Rational& square = margins[k].margin->lower;
    answer.line(fmt::format("  {} against {}: {}, which is {} of {}", names[first],
                            second ? names[*second] : "the rest",
                            length_words(Towards::below, square), share_words(square, limit),
                            length_words(Towards::above, limit)));
  }
}

}  // namespace

void describe_class_distances(const ProveResult& result, Answer& answer) {
  const NearestPair& least = result.distances.value().least();
  const Rows rows = {std::min(least.own, least.foreign), std::max(least.own, least.foreign)};
  answer.fields["class_distance_squared"] = to_string(least.squared);
  answer.fields["nearest_lines"] = lines_of(result.points, rows);
  if (result.cascade) return describe_shares(result, answer);
  answer.line(fmt::format(
      "{} are of different classes and {} apart, so a radius must be below half of that",
      lines_text(result.points, rows), length_words(Towards::above, least.squared)));
}

void describe_new_points(const ProveResult& result, bool tested, Answer& answer) {
  if (tested) answer.fields["test"] = nullptr;
  if (const std::optional<TestScore>& test = result.test) {
    answer.fields["test"] = {{"points", test->points}, {"correct", test->correct}};
    answer.uncertified("test", fmt::format("{} of {} are classified right, or {:.1f}%",
                                           test->correct, counted(test->points, "test point"),
                                           100.0 * test->correct / test->points));
  } else if (!tested && (result.cascade || result.proof.network) && !result.proof.images) {
    answer.line("the proof does not cover accuracy on new points; --test DATA measures that");
  }
}

}  // namespace hullproof::cli
