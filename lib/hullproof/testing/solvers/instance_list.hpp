// A benchmark's list of instances, instances.csv (docs/competition.md).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hullproof/io/input_file.hpp"
#include "hullproof/io/properties/network_names.hpp"

namespace hullproof {

struct ListedInstance {
  /// The stem of the property's file, after that of the network's if two instances share it.
  std::string name;
  /// The paths are as the list writes them.
  std::vector<NamedNetwork> networks;
  std::string property;
  /// A list that gives none gets a minute.
  double seconds = 60;
  /// The file, beside a table of results, in which the competition keeps the values of a `sat`.
  std::string counterexample = {};
};

/// Whether one of the first lines names a property's file, which no file of points does.
bool lists_instances(InputFile& file);
/// A line an instance: the networks, the property, and perhaps a verdict and a time limit. Throws
/// InputError.
std::vector<ListedInstance> read_instance_list(InputFile& file);
/// The full path of a file that the list at the path `list` names, or of its gzipped form. Throws
/// InputError if neither exists.
std::string listed_file(const std::string& list, const std::string& listed);

/// From a path, from paths joined by semicolons, or from a list such as [('f', 'a.onnx')]. There is
/// at least one.
std::vector<NamedNetwork> networks_in(const std::string& field);
/// The field that `networks_in` reads as these.
std::string networks_field(const std::vector<NamedNetwork>& networks);

/// Between commas, semicolons or tabs, whichever give the most. A comment has none.
std::vector<std::string> all_fields_in(std::string_view line);
std::vector<std::string> filled_fields_in(std::string_view line);
// These three look past an ending .gz.
bool names_a_property(const std::string& path);
bool names_a_network(const std::string& path);
std::string file_stem(const std::string& path);

}  // namespace hullproof
