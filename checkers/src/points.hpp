// Labelled points, and the sets and convex combinations that claims make of them.
#pragma once

#include "network.hpp"

namespace hullproof_check {

struct Points {
  Matrix coordinates;
  /// Quoted, ready for statements.
  std::vector<std::string> names;
  std::vector<std::string> omitted;
  Indices labels;
  /// The rows of each class, in increasing order.
  std::vector<Indices> members;

  std::size_t size() const { return labels.size(); }
  /// Rejects rows of more than one class.
  std::uint32_t class_of(const Indices& rows) const;
  std::string name_classes(const Indices& classes) const;
};

Points read_points(const Json& value);

struct Set {
  /// In increasing order; at least one.
  Indices rows;
  std::string name;
};

Set read_set(const Points& points, const Json& value);

struct Combination {
  Indices rows;
  /// One row: the weighted mean of the rows' images under the layers.
  Matrix point;
};

Combination read_combination(const Points& points, std::span<const Layer> layers,
                             const Json& value);
/// Rejects unless a's row i and b's row j are equal.
void require_same_point(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j);

/// "rows 1, 2, 3", cut short if there are many.
std::string name_rows(const Indices& rows);
std::string name_point(const Matrix& matrix, std::size_t row);

}  // namespace hullproof_check
