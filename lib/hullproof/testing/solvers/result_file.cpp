#include "hullproof/testing/solvers/result_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/precision.hpp"

namespace hullproof {
namespace {

/// Neither format has fractions. With `exactly`, a decimal keeps all its digits, as a float's do.
std::string result_number(const Rational& value, bool exactly) {
  std::string text = decimal_or_fraction(value);
  if (text.find('/') == std::string::npos && (exactly || text.size() <= 24)) return text;
  const Rational magnitude = decimal_towards(Towards::below, abs(value), 20);
  return decimal_or_fraction(sgn(value) * magnitude);
}

/// Takes as many values as the tensors have, each as the nearest one of its declared type.
void assign(const std::vector<DeclaredTensor>& tensors, std::span<const Rational>& values,
            bool is_input, std::vector<TensorValues>& assigned) {
  for (const DeclaredTensor& tensor : tensors) {
    Vector own(values.begin(), values.begin() + tensor.size());
    if (tensor.type == "float32" || tensor.type == "float64")
      own = nearest_floats(std::move(own), precision_named(tensor.type));
    values = values.subspan(tensor.size());
    assigned.push_back({tensor, std::move(own), is_input});
  }
}

}  // namespace

std::vector<TensorValues> assigned_tensors(const Property& property,
                                           std::span<const Rational> inputs,
                                           std::span<const Rational> outputs) {
  std::vector<Declaration> networks;
  for (const DeclaredNetwork& own : property.networks) networks.push_back(own.tensors);
  if (networks.empty()) {
    networks.push_back(property.declared.value_or(
        Declaration{{{"X", "real", {inputs.size()}}}, {{"Y", "real", {outputs.size()}}}}));
  }
  std::vector<TensorValues> assigned;
  for (const Declaration& own : networks) {
    assign(own.inputs, inputs, true, assigned);
    assign(own.outputs, outputs, false, assigned);
  }
  return assigned;
}

std::string sat_text(const Property& property, const Vector& inputs, const Vector& outputs) {
  std::vector<std::string> lines;
  for (const auto& [tensor, values, is_input] : assigned_tensors(property, inputs, outputs)) {
    if (property.declared) {
      lines.push_back(
          fmt::format("{} {} [{}]", tensor.name, tensor.type, fmt::join(tensor.shape, ",")));
    }
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::string number = result_number(values[k], is_input);
      lines.push_back(property.declared ? number
                                        : fmt::format("({}_{} {})", tensor.name, k, number));
    }
  }
  return property.declared ? fmt::format("sat\n{}\n", fmt::join(lines, "\n"))
                           : fmt::format("sat\n({})\n", fmt::join(lines, "\n "));
}

std::string timed_out_text(bool of_version_2) { return of_version_2 ? "timed-out\n" : "timeout\n"; }

}  // namespace hullproof
