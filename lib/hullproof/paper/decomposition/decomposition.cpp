#include "hullproof/paper/decomposition/decomposition.hpp"

#include <fmt/format.h>

#include "hullproof/paper/decomposition/shared_separators.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

void require_few_parts(std::size_t count) {
  // Eight million pairs of parts, each with a plane in the search and an entry in the certificate.
  constexpr std::size_t most_parts = 4000;
  if (count <= most_parts) return;
  throw InputError(
      fmt::format("the classes are so many or so mixed that the search passed its limit of {} "
                  "parts; check the label column, or take a sample of the rows",
                  most_parts));
}

std::vector<std::size_t> Decomposition::parts_by_class() const {
  std::vector<std::size_t> counts(parts.back().label + 1);
  for (const Part& part : parts) ++counts[part.label];
  return counts;
}

std::optional<Decomposition> confirm_parts(const Points& points, std::vector<Part> parts,
                                           const Budget& budget) {
  return share_separators(Cloud(points.coordinates()), Draft(std::move(parts)), budget);
}

std::vector<Part> whole_classes(const Points& points) {
  std::vector<Part> parts(points.classes());
  for (std::uint32_t label = 0; label < parts.size(); ++label) {
    parts[label] = {label, points.rows_of(label)};
  }
  return parts;
}

}  // namespace hullproof
