#include "hullproof/certificate/encoding.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

std::string denominator_suffix(const Integer& denominator) {
  return denominator == 1 ? "" : " /" + denominator.get_str();
}

template <class Cell>
std::string blank_separated(std::span<const Cell> values) {
  if (values.empty()) return "";
  if constexpr (std::is_same_v<Cell, Integer>) {
    std::string text;
    for (const Integer& value : values) text += value.get_str() + ' ';
    text.pop_back();
    return text;
  } else {
    // A byte takes under three digits; a sign and a blank fit in the rest.
    thread_local std::string buffer;
    buffer.resize(values.size() * (3 * sizeof(Cell) + 2));
    char* end = buffer.data();
    for (const Cell value : values) {
      end = fmt::format_to(end, FMT_COMPILE("{}"), value);
      *end++ = ' ';
    }
    return {buffer.data(), end - 1};
  }
}

}  // namespace

std::string encode_list(std::span<const std::uint32_t> indices) { return blank_separated(indices); }

std::string encode_row(const IntegerVector& numerators, const Integer& denominator) {
  return blank_separated<Integer>(numerators) + denominator_suffix(denominator);
}

std::string encode_row(const Vector& values) {
  const ScaledVector row = over_common_denominator(values);
  return encode_row(row.numerators, row.denominator);
}

std::string encode_weights(const Unit& unit, std::size_t inputs) {
  if (3 * unit.terms.size() > 2 * inputs) return encode_row(dense_weights(unit, inputs));
  Vector weights;
  for (const Term& term : unit.terms) weights.push_back(term.weight);
  const ScaledVector row = over_common_denominator(weights);
  std::string text;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    fmt::format_to(std::back_inserter(text), "{}{}:{}", k == 0 ? "" : " ", unit.terms[k].input,
                   row.numerators[k].get_str());
  }
  return text + denominator_suffix(row.denominator);
}

Json encode_rows(const Coordinates& coordinates) {
  const std::size_t n = coordinates.dimensions();
  const std::string suffix = denominator_suffix(coordinates.denominator());
  Json::array_t rows(coordinates.size());
  std::visit(
      [&](const auto& cells) {
        parallel_blocks(rows.size(), 1 + 100'000 / n, [&](std::size_t begin, std::size_t end) {
          for (std::size_t row = begin; row < end; ++row) {
            rows[row] = blank_separated(std::span(&cells[row * n], n)) + suffix;
          }
        });
      },
      coordinates.cells());
  return rows;
}

Json class_set(const std::vector<std::uint32_t>& classes) {
  return {{"classes", encode_list(classes)}};
}

Json row_set(const Rows& rows) { return {{"rows", encode_list(rows)}}; }

Json encode_points(const Points& points) {
  Json result = {{"dimensions", points.dimensions()},
                 {"classes", points.class_names()},
                 {"labels", encode_list(points.labels())}};
  result["rows"] = encode_rows(points.coordinates());
  if (!points.omitted().empty()) result["omitted"] = points.omitted();
  return result;
}

Json encode_network(const Network& network) {
  Json result = {{"inputs", network.inputs()}};
  for (const Layer& layer : network.layers) {
    Json encoded = {{"activation", name_of(layer.activation)}};
    if (layer.activation == Activation::leaky) encoded["slope"] = to_string(layer.slope);
    Vector bias;
    for (const Unit& unit : layer.units) {
      encoded["weights"].push_back(encode_weights(unit, layer.inputs));
      bias.push_back(unit.bias);
    }
    encoded["bias"] = encode_row(bias);
    result["layers"].push_back(std::move(encoded));
  }
  return result;
}

}  // namespace hullproof
