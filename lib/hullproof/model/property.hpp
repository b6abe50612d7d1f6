// Questions about all inputs of a region. As in VNN-LIB, a property lists what must not happen.
#pragma once

#include <optional>

#include "hullproof/model/box.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// outputs · y + inputs · x + bias ≤ 0, or < 0 if it is strict.
struct Inequality {
  std::vector<Term> outputs = {};
  std::vector<Term> inputs = {};
  Rational bias = 0;
  bool strict = false;

  /// Its left side.
  Rational level_at(const Vector& input, const Vector& output) const;
  bool holds_at(const Vector& input, const Vector& output) const;
  bool operator==(const Inequality&) const = default;
};

/// Inequalities that hold at once; at least one.
using Case = std::vector<Inequality>;

/// Does an input of the box, which is not empty, meet one of the cases?
struct Query {
  Box box;
  std::vector<Case> cases;

  bool operator==(const Query&) const = default;
};

struct DeclaredTensor {
  std::string name;
  /// "real", or an element type of ONNX in lower case, such as "float32".
  std::string type;
  std::vector<std::size_t> shape;
  /// Only a hidden value has this: its name in the model.
  std::optional<std::string> hidden = {};

  std::size_t size() const;
};

/// What a query in VNN-LIB 2.0 says of its network. All tensors are real, or none is.
struct Declaration {
  std::vector<DeclaredTensor> inputs;
  /// With the hidden values, in the order of their declarations.
  std::vector<DeclaredTensor> outputs;
};

/// One of the networks of a query about several.
struct DeclaredNetwork {
  std::string name;
  Declaration tensors;
  /// The earlier one that is the same file, if it is declared so.
  std::optional<std::size_t> equal_to = {};
  /// For each of its inputs, that of the property. Inputs that are asserted equal are one.
  Rows reads = {};
};

/// An `or` that is not multiplied out. It stands for a number that is at most 0 exactly where one
/// of its cases is met. If all their inequalities are `strict`, the number is below 0 exactly
/// there.
struct Choice {
  std::vector<Case> cases;
  bool strict = false;
};

/// It holds if the answer to every query is no.
struct Property {
  std::vector<Query> queries;
  /// Such as a disjunct whose region is empty, and which has no query.
  std::vector<std::string> notices = {};
  /// Only for a query in VNN-LIB 2.0.
  std::optional<Declaration> declared = {};
  /// Their numbers count as further outputs, of which a later choice may speak too.
  std::vector<Choice> choices = {};
  /// Only for a query about several. The property's outputs are theirs, one after another.
  std::vector<DeclaredNetwork> networks = {};

  /// Those of the queries and of the choices.
  std::vector<Inequality*> inequalities();
};

enum class Norm { max, euclidean };

/// How the regions around some points are measured.
struct Surroundings {
  Norm norm = Norm::max;
  std::optional<Box> range = {};
  /// The unit of distance in each coordinate; empty if all are 1.
  Vector scales = {};
};

/// The inputs of a box that lie within `radius` of the hull of some points, if there are any.
struct Region {
  Box box;
  std::optional<Coordinates> hull = {};
  Rational radius = 0;
  Norm norm = Norm::max;
  /// As in Surroundings.
  Vector scales = {};

  /// Whether the box alone does not describe it.
  bool has_shape() const { return hull && (hull->size() > 1 || norm == Norm::euclidean); }
  Rational scale(std::size_t j) const { return scales.empty() ? 1 : scales[j]; }
  /// In its norm and its units. A coordinate whose unit is 0 does not count.
  Rational squared_distance(const Vector& from, const Vector& to) const;
};

/// The least and the greatest value of every coordinate.
struct ValueRange {
  Rational least;
  Rational most;
};

/// From the least to the greatest of all coordinates.
ValueRange range_of(const Coordinates& points);

/// The points must lie within the range.
Region region_around(Coordinates points, const Rational& radius, const Surroundings& how = {});
/// For each output, the case that it is below the box, and the case that it is above.
std::vector<Case> leaving(const Box& outputs);
/// For each other output, the case that it is at least as large as `winner`.
std::vector<Case> rivals_of(std::size_t winner, std::size_t outputs);

}  // namespace hullproof
