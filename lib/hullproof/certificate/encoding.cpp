#include "hullproof/certificate/encoding.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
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
    for (const Integer& value : values) {
      if (value.fits_slong_p()) {
        const fmt::format_int digits(value.get_si());
        text.append(digits.data(), digits.size());
      } else {
        text += value.get_str();
      }
      text += ' ';
    }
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

Json encode_operand(const Operand& operand) {
  const LinearMap& map = operand.map;
  const std::optional<Convolution>& shape = map.convolution();
  const std::size_t length = shape ? shape->filter_size() : map.columns();
  Json::array_t rows(shape ? shape->output_channels : map.rows());
  const std::string suffix = denominator_suffix(map.weights().denominator);
  parallel_blocks(rows.size(), 1 + 10'000 / (1 + map.longest_row()), [&](auto begin, auto end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::string text;
      if (shape || map.is_dense()) {
        text = blank_separated(std::span(map.weights().numerators).subspan(i * length, length));
      } else {
        map.for_row(i, [&](std::size_t j, std::size_t place) {
          fmt::format_to(std::back_inserter(text), "{}{}:{}", text.empty() ? "" : " ", j,
                         map.weights().numerators[place].get_str());
        });
      }
      rows[i] = text + suffix;
    }
  });
  Json encoded = {{"node", operand.node}};
  encoded["weights"] = std::move(rows);
  if (!shape) return encoded;
  const auto axis = [](const ConvolutionAxis& a) {
    return fmt::format("{} {} {} {} {} {}", a.input, a.output, a.kernel, a.stride, a.dilation,
                       a.pad);
  };
  encoded["convolution"] = {{"channels", shape->input_channels},
                            {"groups", shape->groups},
                            {"direction", shape->transposed ? "transposed" : "forward"},
                            {"vertical", axis(shape->axes[0])},
                            {"horizontal", axis(shape->axes[1])}};
  return encoded;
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

std::string encode_terms(const std::vector<Term>& terms) {
  Vector weights;
  for (const Term& term : terms) weights.push_back(term.weight);
  const ScaledVector row = over_common_denominator(weights);
  std::string text;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    fmt::format_to(std::back_inserter(text), "{}{}:{}", k == 0 ? "" : " ", terms[k].input,
                   row.numerators[k].get_str());
  }
  return text + denominator_suffix(row.denominator);
}

std::string encode_weights(const Unit& unit, std::size_t inputs) {
  return 3 * unit.terms.size() > 2 * inputs ? encode_row(dense_weights(unit, inputs))
                                            : encode_terms(unit.terms);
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

Json encode_graph(const Graph& graph) {
  Json result = {{"inputs", graph.inputs()}};
  for (const Node& node : std::span(graph.nodes()).subspan(1)) {
    Json& encoded = result["nodes"].emplace_back();
    if (node.kind == Node::Kind::rectifier) {
      encoded["rectifies"] = node.source;
      continue;
    }
    const bool has_bias = std::ranges::any_of(node.bias, [](const Rational& b) { return b != 0; });
    encoded = {{"width", node.width},
               {"bias", has_bias ? encode_row(node.bias) : ""},
               {"operands", Json::array()}};
    if (node.roundings) encoded["roundings"] = *node.roundings;
    for (const Operand& operand : node.operands)
      encoded["operands"].push_back(encode_operand(operand));
  }
  return result;
}

}  // namespace hullproof
