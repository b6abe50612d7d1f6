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
  /// As in ModelReading.
  std::optional<std::size_t> ulps = {};
  /// The network is spelled for float runs, even without a precision.
  bool for_runs = false;
  /// For a query about several networks: the files after the first.
  std::vector<SharedNetwork> others = {};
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
  /// The file, read so that it gives the values of which `stated` speaks, or the scores before
  /// them.
  SharedNetwork model = {};
  /// What `restated` is about: the model, and after its outputs those of a last activation and of
  /// the choices, if the conditions need them.
  SharedNetwork network = {};
};

/// As spelled_for_runs, or else the network itself.
SharedNetwork network_for_runs(SharedNetwork stored, bool scores, std::optional<std::size_t> ulps);

/// Throws InputError if the property does not fit the file.
PosedProperty posed(const PropertySource& source, SharedNetwork stored,
                    const PropertyReading& reading = {});

}  // namespace hullproof
