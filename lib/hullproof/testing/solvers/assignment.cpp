#include "hullproof/testing/solvers/assignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Pairs such as (X_3 0.25), in any order. A negative number may be written (- 0.25).
Vector paired_input(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == '(' || c == ')' || c == '\n' || c == '\r'; }, ' ');
  std::map<std::size_t, Rational> values;
  std::string_view rest = plain;
  for (std::string_view name = take_word(rest); !name.empty(); name = take_word(rest)) {
    if (!name.starts_with("X_")) continue;
    const std::optional<std::size_t> index = whole_number(name.substr(2));
    if (!index) throw InputError(shown(name) + " is no input");
    std::string_view word = take_word(rest);
    const bool negated = word == "-";
    const Rational value = require_number(negated ? take_word(rest) : word, name);
    if (!values.emplace(*index, negated ? Rational(-value) : value).second)
      throw InputError(shown(name) + " is given twice");
  }
  Vector input;
  for (const auto& [index, value] : values) {
    if (index != input.size()) throw InputError(fmt::format("X_{} is missing", input.size()));
    input.push_back(value);
  }
  return input;
}

/// A line such as `X float32 [1,2]`, and the lines of values below it.
struct AssignedTensor {
  std::string_view name;
  std::string type;
  /// Without its brackets and blanks.
  std::string shape;
  std::vector<std::string_view> values = {};
};

std::optional<AssignedTensor> tensor_headed_by(std::string_view line) {
  const std::string_view name = take_word(line);
  const std::size_t bracket = line.find('[');
  if (bracket == std::string_view::npos || !line.ends_with(']')) return std::nullopt;
  const std::string_view type = trimmed(line.substr(0, bracket));
  std::string shape(line.substr(bracket + 1, line.size() - bracket - 2));
  std::erase(shape, ' ');
  if (type.empty() || type.find(' ') != std::string_view::npos ||
      shape.find_first_not_of("0123456789,") != std::string::npos) {
    return std::nullopt;
  }
  return AssignedTensor{name, lower_case(type), shape};
}

bool is_assigned_value(std::string_view line) {
  const std::string word = lower_case(line.substr(line.starts_with('-') ? 1 : 0));
  return is_numeral(line) || word == "nan" || word == "inf";
}

/// As the competition's scorer has it: `real` may stand for any type.
void require_declared(const AssignedTensor& given, const DeclaredTensor& declared) {
  const std::string shape = fmt::format("{}", fmt::join(declared.shape, ","));
  if (given.name != declared.name || given.shape != shape ||
      (given.type != declared.type && given.type != "real")) {
    throw InputError(
        fmt::format("it has {} where the property declares {}",
                    shown(fmt::format("{} {} [{}]", given.name, given.type, given.shape)),
                    shown(fmt::format("{} {} [{}]", declared.name, declared.type, shape))));
  }
  const std::size_t size = declared.size();
  if (given.values.size() != size) {
    throw InputError(fmt::format("{} has {} lines of values, where its shape has {}",
                                 shown(given.name), given.values.size(), size));
  }
}

}  // namespace

std::optional<Vector> assigned_input(std::string_view text,
                                     const std::optional<Declaration>& declared) {
  std::vector<AssignedTensor> tensors;
  // The first line that belongs to an assignment, but to no tensor.
  std::optional<std::string_view> stray;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    std::string_view words = line;
    const std::string_view first = take_word(words);
    if (std::optional<AssignedTensor> tensor = tensor_headed_by(line)) {
      tensors.push_back(std::move(*tensor));
    } else if (!tensors.empty() && is_assigned_value(line)) {
      tensors.back().values.push_back(line);
    } else if (!stray &&
               (line.starts_with('(') || is_assigned_value(first) ||
                (declared && first.substr(0, first.find('[')) == declared->inputs[0].name))) {
      stray = line;
    }
  }
  if (tensors.empty()) {
    if (Vector input = paired_input(text); !input.empty()) return input;
    if (!stray) return std::nullopt;
    throw InputError(shown(*stray) +
                     " starts neither the pairs of VNN-LIB 1.0 nor a tensor of 2.0");
  }
  if (declared) {
    std::size_t k = 0;
    for (const auto* side : {&declared->inputs, &declared->outputs}) {
      for (const DeclaredTensor& own : *side) {
        if (k == tensors.size()) throw InputError(shown(own.name) + " is missing");
        require_declared(tensors[k++], own);
      }
    }
    if (tensors.size() > k) throw InputError(shown(tensors[k].name) + " follows the last tensor");
  }
  Vector input;
  for (std::size_t k = 0; k < (declared ? declared->inputs.size() : 1); ++k) {
    for (const std::string_view value : tensors[k].values)
      input.push_back(require_number(value, tensors[k].name));
  }
  return input;
}

}  // namespace hullproof
