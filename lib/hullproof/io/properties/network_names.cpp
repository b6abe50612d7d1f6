#include "hullproof/io/properties/network_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hullproof/io/properties/s_expression.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {

std::vector<std::string> in_declared_order(const std::vector<NamedNetwork>& given,
                                           const std::string& query, bool repeats) {
  std::vector<std::string> paths;
  for (const auto& [name, path] : given) {
    if (name.empty()) paths.push_back(path);
  }
  if (paths.size() == given.size()) return paths;
  InputFile file(query);
  if (!paths.empty()) file.fail("give the names of all of its networks, or of none");
  std::map<std::string, std::string, std::less<>> left;
  for (const auto& [name, path] : given) {
    if (!left.emplace(name, path).second) file.fail("two files are given for " + shown(name));
  }
  bool has_declaration = false;
  for (const Expression& command : read_expressions(file)) {
    if (command.head() != "declare-network" || command.items.size() < 2) continue;
    has_declaration = true;
    const std::string_view name = command.items[1].word;
    const bool is_copy = std::ranges::count(command.items, "equal-to", &Expression::head) > 0;
    const auto found = left.find(name);
    if (found == left.end()) {
      if (is_copy) continue;
      file.fail(command.line, "no file is given for the network " + shown(name));
    }
    if (is_copy && !repeats) {
      file.fail(command.line,
                fmt::format("{} is equal to another network, and takes no file", shown(name)));
    }
    paths.push_back(left.extract(found).mapped());
  }
  // A property in VNN-LIB 1.0 has one network, which goes by any name.
  if (!has_declaration && given.size() == 1) return {given[0].path};
  if (!left.empty()) file.fail("it declares no network " + shown(left.begin()->first));
  return paths;
}

}  // namespace hullproof
