// A property as a question about a network's graph, which may end before the file's last step.
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// The path of a VNN-LIB file, or the property itself. Both speak of the outputs of the network's
/// file.
using PropertySource = std::variant<std::string, Property>;

/// What a user may say of a property beyond its file.
struct PropertyReading {
  /// Its outputs are the scores before the file's last Softmax, Sigmoid or label.
  bool scores = false;
  /// It is about real arithmetic, whatever type it declares.
  bool real = false;
  /// It is about the runs in this precision too.
  std::optional<Precision> precision = {};
};

struct PosedProperty {
  /// On the file's outputs, or on the scores where those were asked for.
  Property stated;
  /// The same, case by case, on the graph's outputs. In real arithmetic the two are equivalent.
  Property restated;
  /// The precision that was given, or else declared.
  std::optional<Precision> precision;
  /// Whether it is declared. Only a float run can violate the property then.
  bool is_typed = false;
};

/// Throws InputError if the property does not fit the file, or is not linear in the scores.
PosedProperty posed(const PropertySource& source, const StoredGraph& stored,
                    const PropertyReading& reading = {});

}  // namespace hullproof
