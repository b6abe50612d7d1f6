#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/difference.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

/// Long integers and machine integers are not compared here, and count as different.
template <class Left, class Right>
bool same_numerators(const std::vector<Left>& left, const std::vector<Right>& right) {
  if constexpr (std::is_same_v<Left, Integer> == std::is_same_v<Right, Integer>) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  } else {
    return false;
  }
}

bool stored_alike(const Coordinates& left, const Coordinates& right) {
  const Coordinates::Pattern* own = left.pattern();
  const Coordinates::Pattern* other = right.pattern();
  const bool same_places = own == nullptr || other == nullptr
                               ? own == other
                               : own->starts == other->starts && own->columns == other->columns;
  return same_places && left.denominator() == right.denominator() &&
         std::visit([](const auto& a, const auto& b) { return same_numerators(a, b); },
                    left.stored(), right.stored());
}

Difference point_differs(const Coordinates& certified, const Coordinates& points, std::size_t row) {
  const auto left = entries_of(certified, row);
  const auto right = entries_of(points, row);
  const auto [own, other] = std::ranges::mismatch(left, right);
  const std::size_t j = std::min(own == left.end() ? points.dimensions() : own->first,
                                 other == right.end() ? points.dimensions() : other->first);
  if (j == points.dimensions()) return std::nullopt;
  const auto value = [&](const Coordinates& all) {
    return to_string(fraction(all.numerator(row, j), all.denominator()));
  };
  return differs(fmt::format("coordinate {}", j + 1), value(certified), value(points));
}

Difference points_differ(const Points& certified, const Points& points, bool labelled) {
  if (auto found = count_differs("points", certified.size(), points.size())) return found;
  if (auto found = count_differs("dimensions", certified.dimensions(), points.dimensions())) {
    return found;
  }
  // Statements use the certificate's names, so those must not be the names of other columns.
  const bool named = !certified.heading().variables.empty() && !points.heading().variables.empty();
  for (std::size_t j = 0; named && j < points.dimensions(); ++j) {
    const std::string name = composed(certified.heading().name_of(j));
    const std::string own = composed(points.heading().name_of(j));
    if (name == own) continue;
    return fmt::format("coordinate {} is named {} in the certificate and {} in the file", j + 1,
                       in_quotes(name), in_quotes(own));
  }
  const Coordinates& left = certified.coordinates();
  const Coordinates& right = points.coordinates();
  const bool same_cells = stored_alike(left, right);
  for (std::size_t row = 0; row < points.size(); ++row) {
    const std::string& name = certified.class_names()[certified.labels()[row]];
    const std::string& own = points.class_names()[points.labels()[row]];
    if (labelled && name != own && composed(name) != composed(own)) {
      return fmt::format("on line {} the label is {} in the certificate and {} in the file",
                         points.line(row), in_quotes(name), in_quotes(own));
    }
    if (same_cells) continue;
    if (auto found = point_differs(left, right, row)) {
      return fmt::format("on line {} {}", points.line(row), *found);
    }
  }
  return std::nullopt;
}

}  // namespace

Difference difference(const Certificate& certificate, const Points& points, bool labelled) {
  if (!has_points(certificate)) return "the certificate holds no points";
  const Points certified = decode_points(certificate);
  const auto omitted =
      certificate.document().at("points").value("omitted", std::vector<std::string>());
  if (omitted.empty()) return points_differ(certified, points, labelled);
  std::vector<std::string> kept = points.class_names();
  for (const std::string& name : omitted) {
    if (std::erase(kept, name) == 0) return "the file has no class " + shown(name) + " to omit";
  }
  if (kept.empty()) return "the certificate omits every class of the file";
  return points_differ(certified, points.only(kept), labelled);
}

}  // namespace hullproof
