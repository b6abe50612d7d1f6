#include "structure_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"

namespace hullproof::cli {
namespace {

void describe_shared(const Points& points, const std::vector<SharedPoint>& shared, Answer& answer) {
  constexpr std::size_t most_shown = 10;
  const std::vector<std::string> names = printable(points.class_names());
  const auto name = [&](std::uint32_t row) { return names[points.labels()[row]]; };
  answer.line(
      fmt::format("not-disjoint: {} with more than one label, so no DCHD exists and no network "
                  "separates the classes",
                  counted(shared.size(), "point")));
  for (std::size_t k = 0; k < shared.size(); ++k) {
    const auto [first, second] = shared[k];
    answer.fields["shared_points"].push_back(lines_of(points, {first, second}));
    if (k >= most_shown) continue;
    answer.line(fmt::format("  line {} ({}) and line {} ({})", points.line(first), name(first),
                            points.line(second), name(second)));
  }
  if (shared.size() > most_shown) answer.line("  --json lists them all");
}

void describe_parts(const Points& points, const Decomposition& decomposition, Answer& answer) {
  const std::vector<std::size_t> counts = decomposition.parts_by_class();
  const std::vector<std::string> names = printable(points.class_names());
  std::vector<std::string> entries;
  for (std::size_t label = 0; label < counts.size(); ++label) {
    entries.push_back(fmt::format("{} of {}", counts[label], names[label]));
    answer.fields["parts_by_class"][points.class_names()[label]] = counts[label];
  }
  answer.fields["parts"] = decomposition.parts.size();
  answer.line(fmt::format("{} parts: {}", decomposition.parts.size(), fmt::join(entries, ", ")));
}

}  // namespace

void describe_structure(const Points& points, const Structure& structure, Answer& answer) {
  const std::vector<std::string> names = printable(points.class_names());
  answer.fields["parts"] = nullptr;
  if (!structure.shared.empty()) describe_shared(points, structure.shared, answer);
  if (structure.category) {
    answer.fields["category"] = category_name(*structure.category);
    answer.line(category_name(*structure.category));
  }
  for (const auto& [row, hull] : structure.convex.inner_points) {
    const std::uint32_t label = points.labels()[row];
    answer.line(fmt::format("  line {} ({}) lies in the hull of {} ({})", points.line(row),
                            names[label], lines_text(points, hull.rows), names[1 - label]));
  }
  if (const auto& convex = structure.convex.decomposition) {
    const std::size_t whole = convex->parts_by_class()[0] == 1 ? 0 : 1;
    answer.line(
        fmt::format("  the hull of {} holds no point of {}", names[whole], names[1 - whole]));
  }
  if (structure.decomposition) describe_parts(points, *structure.decomposition, answer);
}

}  // namespace hullproof::cli
