#include "hullproof/testing/hunt/conjecture_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/exact_json.hpp"
#include "hullproof/io/input_file.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using nlohmann::json;

std::string text_at(const json& value, const char* key) {
  if (!value.is_string())
    throw InputError(fmt::format("\"{}\" takes text in quotes, not {}", key, value.dump()));
  return value;
}

CountRange count_range(const json& value, const char* key) {
  const json pair = value.is_array() ? value : json::array({value, value});
  if (pair.size() != 2 || !pair[0].is_number_unsigned() || !pair[1].is_number_unsigned()) {
    throw InputError(
        fmt::format("\"{}\" takes a whole number or [least, most], not {}", key, value.dump()));
  }
  return {pair[0], pair[1]};
}

Vector grid_at(const json& value, const char* key) {
  Vector numbers;
  for (const json& entry : value.is_array() ? value : json::array({value, value})) {
    numbers.push_back(
        require_number(entry.is_string() ? entry.get<std::string>() : entry.dump(), key));
  }
  if (numbers.size() == 2) numbers.emplace_back(1);
  if (numbers.size() != 3)
    throw InputError(fmt::format("\"{}\" takes [from, to] or [from, to, step]", key));
  return grid_values(numbers[0], numbers[1], numbers[2]);
}

std::optional<LayerFamily> layer_at(const json& family, const char* key) {
  if (!family.contains(key)) return std::nullopt;
  const json& value = family[key];
  require_keys(value, fmt::format("the {}", key), {"units", "weights", "bias", "activation"}, 2);
  LayerFamily layer{
      count_range(value["units"], "units"),
      activation_named(text_at(value.value("activation", json("relu")), "activation")),
      grid_at(value["weights"], "weights"), grid_at(value.value("bias", json(0)), "bias")};
  if (layer.activation == Activation::leaky)
    throw InputError("a family's layer is relu, bidirectional or linear");
  return layer;
}

Family family_of(const json& value) {
  require_keys(value, "the family",
               {"dimensions", "points", "grid", "classes", "layer", "second_layer"}, 3);
  return {count_range(value["dimensions"], "dimensions"),
          count_range(value["points"], "points"),
          count_range(value.value("classes", json(2U)), "classes"),
          grid_at(value["grid"], "grid"),
          layer_at(value, "layer"),
          layer_at(value, "second_layer")};
}

}  // namespace

Conjecture read_conjecture(const std::string& path) {
  InputFile file(path);
  const std::string_view text = file.text();
  try {
    const json document = parse_exact_json(text);
    require_keys(document, "a conjecture", {"family", "claim", "assume", "comment"}, 2);
    std::vector<Condition> hypotheses;
    // A single condition need not be in a list: iterating over it gives itself.
    for (const json& entry : document.value("assume", json::array()))
      hypotheses.emplace_back(text_at(entry, "assume"));
    return {family_of(document["family"]), std::move(hypotheses),
            Condition(text_at(document["claim"], "claim"))};
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

}  // namespace hullproof
