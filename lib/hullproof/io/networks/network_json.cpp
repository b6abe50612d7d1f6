#include "hullproof/io/networks/network_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/exact_json.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

const nlohmann::json& typed_list(const nlohmann::json& value, std::string_view what) {
  if (value.is_array() && !value.empty()) return value;
  throw InputError(fmt::format("{} must be a list, and not empty", what));
}

std::string typed_text(const nlohmann::json& value) {
  return value.is_string() ? std::string(trimmed(value.get_ref<const std::string&>()))
                           : value.dump();
}

Vector typed_row(const nlohmann::json& value, std::string_view what) {
  Vector row;
  for (const nlohmann::json& cell : typed_list(value, what)) {
    row.push_back(require_number(typed_text(cell), what));
  }
  return row;
}

Layer typed_layer(const nlohmann::json& fields) {
  require_keys(fields, "a layer", {"weights", "bias", "activation", "slope"}, 1);
  std::vector<Vector> rows;
  for (const nlohmann::json& row : typed_list(fields["weights"], "weights")) {
    rows.push_back(typed_row(row, fmt::format("row {} of weights", rows.size() + 1)));
  }
  if (!fields.contains("activation")) throw InputError("\"activation\" is missing");
  const Activation activation = activation_named(lower_case(typed_text(fields["activation"])));
  if (fields.contains("slope") != (activation == Activation::leaky)) {
    throw InputError("a leaky layer has a \"slope\", and no other layer has one");
  }
  return dense_layer(
      rows, fields.contains("bias") ? typed_row(fields["bias"], "bias") : Vector(rows.size()),
      activation,
      fields.contains("slope") ? require_number(typed_text(fields["slope"]), "slope") : 0);
}

}  // namespace

StoredGraph read_network_json(const nlohmann::json& document) {
  require_keys(document, "a network", {"layers", "classes"}, 1);
  Network network;
  for (const nlohmann::json& fields : typed_list(document["layers"], "layers")) {
    try {
      if (network.layers.size() == max_layers) throw InputError("past the limit of layers");
      append_layer(network, typed_layer(fields));
    } catch (const InputError& error) {
      throw InputError(fmt::format("layer {}: {}", network.layers.size() + 1, error.what()));
    }
  }
  StoredGraph stored = stored_graph(network);
  if (!document.contains("classes")) return stored;
  for (const nlohmann::json& name : typed_list(document["classes"], "classes")) {
    stored.class_names.push_back(typed_text(name));
  }
  if (stored.class_names.size() == stored.outputs()) return stored;
  throw InputError(fmt::format("there are {} classes for {} outputs", stored.class_names.size(),
                               stored.outputs()));
}

}  // namespace hullproof
