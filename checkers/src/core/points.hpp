// Labelled points, and the sets and convex combinations that claims make of them.
#pragma once

#include <functional>

#include "layers.hpp"

namespace hullproof_check {

struct Points {
  Matrix coordinates;
  /// Quoted, ready for statements.
  std::vector<std::string> names;
  std::vector<std::string> omitted;
  /// The same for the coordinates, if they have names.
  std::vector<std::string> coordinate_names;
  Indices labels;
  /// The rows of each class, in increasing order.
  std::vector<Indices> members;

  std::size_t size() const { return labels.size(); }
  /// Rejects rows of more than one class.
  std::uint32_t class_of(const Indices& rows) const;
  std::string name_classes(const Indices& classes) const;
  std::string name_omitted() const;
};

Points read_points(const Json& value, bool of_version_2);

struct Set {
  /// In increasing order; at least one.
  Indices rows;
  std::string name;
};

Set read_set(const Points& points, const Json& value);

/// The images of some rows of the points.
using ImagesOf = std::function<Matrix(const Indices&)>;

struct Combination {
  Indices rows;
  /// One row: the weighted mean of the rows' images.
  Matrix point;
};

/// Without `images`, of the points themselves.
Combination read_combination(const Points& points, const Json& value, const ImagesOf& images = {});
/// Rejects unless a's row i and b's row j are equal.
void require_same_point(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j);

/// Whether all of `rows` are in `list`. Both are in increasing order.
bool includes(const Indices& list, const Indices& rows);
/// Calls visit(i, j) for each i < j whose labels differ.
void for_foreign_pairs(const Indices& labels,
                       const std::function<void(std::size_t, std::size_t)>& visit);

/// "rows 1, 2, 3", cut short if there are many.
std::string name_rows(const Indices& rows);
std::string name_point(const Matrix& matrix, std::size_t row);

}  // namespace hullproof_check
