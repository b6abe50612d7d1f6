#include "hullproof/io/properties/vnnlib_declaration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {

void require_shape(const DeclaredTensor& declared, const ModelShape& shape) {
  const auto fills = [](std::size_t length, std::optional<std::size_t> axis) {
    return length == axis.value_or(length);
  };
  if (std::ranges::equal(declared.shape, shape, fills)) return;
  std::vector<std::size_t> long_declared = declared.shape;
  std::erase(long_declared, 1);
  ModelShape long_axes = shape;
  std::erase_if(long_axes, [](std::optional<std::size_t> axis) { return axis.value_or(1) == 1; });
  if (std::ranges::equal(long_declared, long_axes, fills)) return;
  std::vector<std::string> axes;
  for (const std::optional<std::size_t>& axis : shape)
    axes.push_back(axis ? std::to_string(*axis) : "?");
  throw InputError(
      fmt::format("the shapes differ: the property declares {} as [{}], and the network has [{}]",
                  shown(declared.name), fmt::join(declared.shape, ","), fmt::join(axes, ",")));
}

void require_type(const DeclaredTensor& declared, std::string_view type) {
  if (declared.type == "real" || declared.type == type) return;
  throw InputError(
      fmt::format("the types differ: the property declares {} as {}, and the network has {}. For "
                  "real arithmetic, declare the type real or give {}",
                  shown(declared.name), declared.type, type, option("precision", "real")));
}

std::optional<Precision> declared_precision(const Declaration& declared) {
  const std::string& type = declared.inputs[0].type;
  if (type == "real") return std::nullopt;
  std::string other = type;
  for (const auto* side : {&declared.inputs, &declared.outputs}) {
    for (const DeclaredTensor& own : *side) {
      // A run has a label or a count exactly.
      const bool is_whole =
          side == &declared.outputs && own.type.find("float") == std::string::npos;
      if (own.type != type && !is_whole) other = own.type;
    }
  }
  if (type == other && (type == "float32" || type == "float64")) return precision_named(type);
  throw InputError(fmt::format(
      "the property declares {} inputs and {} outputs, and proofs cover runs that are all in "
      "float32 or all in float64. For real arithmetic, declare the type real or give {}",
      type, other, option("precision", "real")));
}

void round_thresholds(Property& property, Precision precision) {
  for (Inequality* own : property.inequalities()) {
    if (!own->inputs.empty() || own->outputs.size() != 1 || abs(own->outputs[0].weight) != 1)
      continue;
    if (const std::optional<double> near = rounded(own->bias, precision)) own->bias = *near;
  }
}

}  // namespace hullproof
