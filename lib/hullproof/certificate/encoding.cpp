#include "hullproof/certificate/encoding.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "hullproof/certificate/packed_points.hpp"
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
        const std::size_t start = text.size();
        text.resize(start + mpz_sizeinbase(value.get_mpz_t(), 10) + 2);
        mpz_get_str(&text[start], 10, value.get_mpz_t());
        text.resize(text.find('\0', start));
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

void append_entry(std::string& text, std::size_t column, const Integer& value) {
  fmt::format_to(std::back_inserter(text), "{}{}:{}", text.empty() ? "" : " ", column,
                 value.get_str());
}

template <class Cell>
std::string sparse_text(std::span<const std::uint32_t> columns, std::span<const Cell> values) {
  if constexpr (std::is_same_v<Cell, Integer>) {
    std::string text;
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (values[k] != 0) append_entry(text, columns[k], values[k]);
    }
    return text;
  } else {
    // As in blank_separated, with ten digits and a colon before each value.
    thread_local std::string buffer;
    buffer.resize(values.size() * (3 * sizeof(Cell) + 13));
    char* end = buffer.data();
    for (std::size_t k = 0; k < values.size(); ++k)
      end = fmt::format_to(end, FMT_COMPILE("{}:{} "), columns[k], values[k]);
    return {buffer.data(), values.empty() ? end : end - 1};
  }
}

Json encode_sparse_rows(const Coordinates& coordinates) {
  const Coordinates::Pattern& pattern = *coordinates.pattern();
  const std::string suffix = denominator_suffix(coordinates.denominator());
  Json::array_t rows(coordinates.size());
  const auto encode = [&](const auto& cells) {
    parallel_blocks(rows.size(), 2048, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::size_t start = pattern.starts[row];
        const std::size_t count = pattern.starts[row + 1] - start;
        rows[row] = sparse_text(std::span(pattern.columns).subspan(start, count),
                                std::span(cells).subspan(start, count)) +
                    suffix;
      }
    });
  };
  std::visit(encode, coordinates.stored());
  return rows;
}

/// For points of long numbers. One tiny number makes their common denominator long, and with it
/// every numerator, but no row in its lowest terms except its own.
Json encode_lowest_rows(const Coordinates& coordinates, const IntegerVector& cells) {
  const Coordinates::Pattern* pattern = coordinates.pattern();
  const auto start_of = [&](std::size_t row) {
    return pattern != nullptr ? pattern->starts[row] : row * coordinates.dimensions();
  };
  const auto text_of = [&](std::size_t row, bool in_lowest_terms, IntegerVector& quotients) {
    const auto own = std::span(cells).subspan(start_of(row), start_of(row + 1) - start_of(row));
    Integer divisor = in_lowest_terms ? coordinates.denominator() : 1;
    for (const Integer& cell : own) {
      if (mpz_divisible_p(cell.get_mpz_t(), divisor.get_mpz_t()) == 0) divisor = gcd(divisor, cell);
    }
    quotients.resize(own.size());
    for (std::size_t k = 0; k < own.size(); ++k)
      mpz_divexact(quotients[k].get_mpz_t(), own[k].get_mpz_t(), divisor.get_mpz_t());
    return (pattern != nullptr ? sparse_text<Integer>(
                                     std::span(pattern->columns).subspan(start_of(row)), quotients)
                               : blank_separated<Integer>(quotients)) +
           denominator_suffix(coordinates.denominator() / divisor);
  };
  Json::array_t rows(coordinates.size());
  parallel_blocks(rows.size(), 512, [&](std::size_t begin, std::size_t end) {
    IntegerVector quotients;
    for (std::size_t row = begin; row < end; ++row) rows[row] = text_of(row, true, quotients);
  });
  // A checker takes the rows over one denominator again, in memory that the length of the text must
  // pay for (the limits in docs/certificate.md). As many rows stay long as that takes.
  std::size_t limbs = 0;
  for (const Integer& cell : cells) limbs = std::max(limbs, mpz_size(cell.get_mpz_t()));
  limbs += mpz_size(coordinates.denominator().get_mpz_t()) + 1;
  double lacking = (cells.size() * (48 + 16.0 * limbs) - 0x1p29) / 128;
  const auto length_of = [&](std::size_t row) { return rows[row].get_ref<std::string&>().size(); };
  for (std::size_t row = 0; row < rows.size(); ++row) lacking -= length_of(row);
  IntegerVector quotients;
  for (std::size_t row = 0; row < rows.size() && lacking > 0; ++row) {
    lacking += length_of(row);
    rows[row] = text_of(row, false, quotients);
    lacking -= length_of(row);
  }
  return rows;
}

template <class Cell>
std::string filter_text(const LinearMap& map, std::size_t filter,
                        Cell (Weights::*cell)(std::size_t) const) {
  std::vector<Cell> cells;
  cells.reserve(map.longest_row());
  for (std::size_t k = map.filter_start(filter); k < map.filter_start(filter + 1); ++k)
    cells.push_back((map.weights().*cell)(k));
  if (map.convolution() || map.is_dense()) return blank_separated<Cell>(cells);
  Rows columns;
  map.for_row(filter, [&](std::size_t j, std::size_t /*place*/) { columns.push_back(j); });
  return sparse_text<Cell>(columns, cells);
}

Json encode_filters(const LinearMap& map) {
  Json::array_t rows(map.filters());
  const std::string suffix = denominator_suffix(map.weights().denominator());
  parallel_blocks(rows.size(), 1 + 10'000 / (1 + map.longest_row()), [&](auto begin, auto end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::string text = map.weights().bits() < 64 ? filter_text(map, i, &Weights::word)
                                                   : filter_text(map, i, &Weights::numerator);
      (text += suffix).shrink_to_fit();
      rows[i] = std::move(text);
    }
  });
  return rows;
}

Json layer_fields(Activation activation, const Rational& slope, const Rational& doubt) {
  Json encoded = {{"activation", name_of(activation)}};
  if (activation == Activation::leaky) encoded["slope"] = to_string(slope);
  if (doubt != 0) encoded["doubt"] = to_string(doubt);
  return encoded;
}

Json encode_operand(const Operand& operand) {
  const std::optional<Convolution>& shape = operand.map.convolution();
  Json encoded = {{"node", operand.node}};
  encoded["weights"] = encode_filters(operand.map);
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

Json encode_operation(const Affine& sum) {
  const bool has_bias = std::ranges::any_of(sum.bias, [](const Rational& b) { return b != 0; });
  Json encoded = {{"width", sum.bias.size()},
                  {"bias", has_bias ? encode_row(sum.bias) : ""},
                  {"operands", Json::array()}};
  if (sum.roundings) encoded["roundings"] = *sum.roundings;
  if (sum.formula == Affine::Formula::rounded_once && sum.roundings > 0U)
    encoded["rounds"] = "once";
  if (sum.doubt != 0) encoded["doubt"] = to_string(sum.doubt);
  for (const Operand& operand : sum.operands)
    encoded["operands"].push_back(encode_operand(operand));
  return encoded;
}

template <std::derived_from<Nonlinear> Kind>
Json encode_operation(const Kind& own) {
  Json encoded = {{Kind::key, own.source}};
  for (const auto& [key, list] : own.lists()) encoded[key] = encode_list(list);
  if (!own.function().empty()) encoded["function"] = own.function();
  return encoded;
}

}  // namespace

std::string encode_list(std::span<const std::uint32_t> indices) { return blank_separated(indices); }

std::string encode_row(const IntegerVector& numerators, const Integer& denominator) {
  return blank_separated<Integer>(numerators) + denominator_suffix(denominator);
}

std::string encode_row(const ScaledVector& row) {
  return encode_row(row.numerators, row.denominator);
}

std::string encode_row(const Vector& values) { return encode_row(over_common_denominator(values)); }

std::string encode_normal(const IntegerVector& weights, const std::optional<Rows>& columns) {
  if (columns) return sparse_text<Integer>(*columns, weights);
  const std::size_t zeros = std::ranges::count_if(weights, [](const Integer& w) { return w == 0; });
  if (weights.size() <= 1024 || 3 * zeros < 2 * weights.size()) return encode_row(weights);
  std::string text;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] != 0) append_entry(text, j, weights[j]);
  }
  return text;
}

std::string encode_terms(const std::vector<Term>& terms) {
  Vector weights;
  for (const Term& term : terms) weights.push_back(term.weight);
  const ScaledVector row = over_common_denominator(weights);
  std::string text;
  for (std::size_t k = 0; k < weights.size(); ++k)
    append_entry(text, terms[k].input, row.numerators[k]);
  return text + denominator_suffix(row.denominator);
}

std::string encode_weights(const Unit& unit, std::size_t inputs) {
  return 3 * unit.terms.size() > 2 * inputs ? encode_row(dense_weights(unit, inputs))
                                            : encode_terms(unit.terms);
}

Json encode_rows(const Coordinates& coordinates) {
  if (coordinates.pattern() != nullptr) return encode_sparse_rows(coordinates);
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
  if (std::optional<Json> packed = pack_points(points.coordinates())) {
    result["packed"] = std::move(*packed);
  } else if (const auto* cells = std::get_if<IntegerVector>(&points.coordinates().stored())) {
    result["rows"] = encode_lowest_rows(points.coordinates(), *cells);
  } else {
    result["rows"] = encode_rows(points.coordinates());
  }
  if (!points.omitted().empty()) result["omitted"] = points.omitted();
  return result;
}

Json encode_network(const Network& network) {
  Json result = {{"inputs", network.inputs()}};
  for (const Layer& layer : network.layers) {
    Json encoded = layer_fields(layer.activation, layer.slope, layer.doubt);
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

Json encode_network(const Graph& graph, std::span<const ChainLayer> layers) {
  Json result = {{"inputs", graph.inputs()}};
  for (const ChainLayer& layer : layers) {
    const auto& sum = std::get<Affine>(graph[layer.sum].operation);
    Json& encoded =
        result["layers"].emplace_back(layer_fields(layer.activation, layer.slope, sum.doubt));
    encoded["weights"] = encode_filters(sum.operands[0].map);
    encoded["bias"] = encode_row(sum.bias);
  }
  return result;
}

Json encode_graph(const Graph& graph) {
  Json result;
  for (const Node& node : graph.nodes()) {
    node.match([&](const Input&) { result["inputs"] = node.width; },
               [&](const auto& own) { result["nodes"].push_back(encode_operation(own)); });
  }
  return result;
}

}  // namespace hullproof
