// Matches files to the networks that a query in VNN-LIB 2.0 declares, by their names.
#pragma once

#include <string>
#include <vector>

namespace hullproof {

struct NamedNetwork {
  /// Empty for a file that is matched by its place.
  std::string name;
  std::string path;
};

/// The paths in the order of the declarations in the file `query`. Each network that is not
/// `equal-to` another needs one. With `repeats`, all the others may have one too. Throws
/// InputError.
std::vector<std::string> in_declared_order(const std::vector<NamedNetwork>& given,
                                           const std::string& query, bool repeats);

}  // namespace hullproof
