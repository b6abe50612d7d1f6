// Which output of a network stands for which class of some points (docs/networks.md, "Labels").
#pragma once

#include <string>
#include <vector>

namespace hullproof {

struct ClassOutputs {
  enum class Rule { name, value, order };

  /// One for each class, none twice.
  std::vector<std::size_t> outputs;
  Rule rule;

  /// "by name", "by value" or "in natural order".
  const char* how() const;
};

/// By the outputs' names, if they have any; else by value, if the classes are indices of outputs;
/// else in natural order, where −1 comes before 1, and class2 before class10. Throws InputError
/// where no rule applies, or where it is in doubt.
ClassOutputs outputs_of_classes(const std::vector<std::string>& classes,
                                const std::vector<std::string>& output_names, std::size_t outputs);

/// "-1 is output 0, 1 is output 1", cut short if there are many.
std::string matching_text(const std::vector<std::string>& classes, const ClassOutputs& matching);

}  // namespace hullproof
