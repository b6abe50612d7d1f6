#include "hullproof/testing/solvers/result_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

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

std::string tensor_text(const DeclaredTensor& tensor, std::span<const Rational> values,
                        bool exactly) {
  const bool is_float = tensor.type == "float32" || tensor.type == "float64";
  std::string text =
      fmt::format("{} {} [{}]\n", tensor.name, tensor.type, fmt::join(tensor.shape, ","));
  for (const Rational& value : values) {
    const std::optional<double> near =
        is_float ? rounded(value, precision_named(tensor.type)) : std::nullopt;
    text += result_number(near ? Rational(*near) : value, exactly) + '\n';
  }
  return text;
}

std::string tensors_text(const std::vector<DeclaredTensor>& tensors,
                         std::span<const Rational> values, bool exactly) {
  std::string text;
  for (const DeclaredTensor& tensor : tensors) {
    text += tensor_text(tensor, values.first(tensor.size()), exactly);
    values = values.subspan(tensor.size());
  }
  return text;
}

}  // namespace

std::string result_text(const std::optional<Declaration>& declared, ResultVerdict verdict,
                        const Vector& input, const Vector& output) {
  using enum ResultVerdict;
  if (verdict == unsat) return "unsat\n";
  if (verdict == unknown) return "unknown\n";
  if (verdict == timed_out) return declared ? "timed-out\n" : "timeout\n";
  if (declared) {
    return "sat\n" + tensors_text(declared->inputs, input, true) +
           tensors_text(declared->outputs, output, false);
  }
  std::vector<std::string> pairs;
  for (const auto& [letter, values] : {std::pair('X', &input), {'Y', &output}}) {
    for (std::size_t k = 0; k < values->size(); ++k) {
      pairs.push_back(
          fmt::format("({}_{} {})", letter, k, result_number((*values)[k], letter == 'X')));
    }
  }
  return fmt::format("sat\n({})\n", fmt::join(pairs, "\n "));
}

std::string result_text(const std::vector<DeclaredNetwork>& networks,
                        std::span<const Rational> inputs, std::span<const Rational> outputs) {
  std::string text = "sat\n";
  for (const DeclaredNetwork& own : networks) {
    text += tensors_text(own.tensors.inputs, inputs, true) +
            tensors_text(own.tensors.outputs, outputs, false);
    inputs = inputs.subspan(own.reads.size());
    for (const DeclaredTensor& tensor : own.tensors.outputs)
      outputs = outputs.subspan(tensor.size());
  }
  return text;
}

}  // namespace hullproof
