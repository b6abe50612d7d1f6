#include "hullproof/certificate/decoding.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <hullproof_check/check.hpp>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/packed_points.hpp"
#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

const std::string& text_of(const Json& value) { return value.get_ref<const std::string&>(); }

/// Removes the denominator from the end of a row, and returns it.
std::string_view take_row_denominator(std::string_view& row) {
  const std::size_t slash = row.rfind('/');
  if (slash == std::string_view::npos) return "1";
  const std::string_view denominator = row.substr(slash + 1);
  row = row.substr(0, slash);
  return denominator;
}

Integer decode_integer(std::string_view text) { return Integer(std::string(text), 10); }

std::vector<Term> decode_terms(std::string_view text) {
  const Integer denominator = decode_integer(take_row_denominator(text));
  std::vector<Term> terms;
  std::size_t index = 0;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text), ++index) {
    if (const std::size_t colon = word.find(':'); colon != std::string_view::npos) {
      std::from_chars(word.begin(), word.end(), index);
      word.remove_prefix(colon + 1);
    }
    const Integer numerator = decode_integer(word);
    if (numerator != 0) terms.push_back({index, fraction(numerator, denominator)});
  }
  return terms;
}

Coordinates decode_any_rows(const Json& rows, std::size_t dimensions) {
  Coordinates::Pattern pattern;
  Vector values;
  for (const Json& row : rows) {
    for (Term& term : decode_terms(text_of(row))) {
      pattern.columns.push_back(term.input);
      values.push_back(std::move(term.weight));
    }
    pattern.starts.push_back(values.size());
  }
  ScaledVector stored = over_common_denominator(values);
  return in_better_form({dimensions, std::move(pattern),
                         narrowest_cells(std::move(stored.numerators)), stored.denominator});
}

/// Rows of integers, each over a denominator of its own.
Coordinates divided_rows(const Coordinates& numerators, const IntegerVector& denominators) {
  Integer common = 1;
  for (const Integer& own : denominators) common = lcm(common, own);
  IntegerVector cells;
  cells.reserve(numerators.size() * numerators.dimensions());
  for (std::size_t row = 0; row < numerators.size(); ++row) {
    const Integer factor = common / denominators[row];
    for (const Integer& value : numerators.numerators(row)) cells.emplace_back(value * factor);
  }
  return {numerators.dimensions(), narrowest_cells(std::move(cells)), common};
}

/// The numerators of dense rows go straight into machine integers, if they fit.
Coordinates decode_coordinates(const Json& rows, std::size_t dimensions) {
  const auto denominator_of = [](const Json& row) {
    std::string_view text = text_of(row);
    return take_row_denominator(text);
  };
  if (!std::ranges::all_of(rows, [&](const Json& row) {
        const std::string& text = text_of(row);
        return !text.empty() && text[0] != ' ' && text.find(':') == std::string::npos;
      })) {
    return decode_any_rows(rows, dimensions);
  }
  const std::size_t step = 1 + 100'000 / dimensions;
  const auto decode = [&](std::size_t k, NumberBlock& block) -> const NumberBlock& {
    for (std::size_t row = k * step; row < std::min(rows.size(), (k + 1) * step); ++row) {
      std::string_view text = text_of(rows[row]);
      take_row_denominator(text);
      for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
        ShortNumber number;
        if (!parse_short_decimal(word, '.', number)) {
          block.long_numbers.emplace_back(block.entries.size(), decode_integer(word));
        }
        block.push(number);
      }
    }
    return block;
  };
  const Coordinates numerators = assemble(dimensions, 10, (rows.size() + step - 1) / step, decode);
  const std::string_view shared = denominator_of(rows.at(0));
  if (std::ranges::all_of(rows, [&](const Json& row) { return denominator_of(row) == shared; }))
    return {dimensions, numerators.cells(), decode_integer(shared)};
  IntegerVector denominators;
  for (const Json& row : rows) denominators.push_back(decode_integer(denominator_of(row)));
  return divided_rows(numerators, denominators);
}

LinearMap decode_map(const Json& operand, std::size_t columns) {
  const Json& rows = operand.at("weights");
  if (!operand.contains("convolution")) {
    std::vector<Unit> units;
    for (const Json& row : rows) units.push_back({decode_terms(text_of(row))});
    return {units, columns};
  }
  const Json& fields = operand.at("convolution");
  const auto axis = [&](const char* key) -> ConvolutionAxis {
    const Rows n = decode_list(text_of(fields.at(key)));
    return {n.at(0), n.at(1), n.at(2), n.at(3), n.at(4), n.at(5)};
  };
  const Convolution shape = {fields.at("channels"),
                             rows.size(),
                             fields.at("groups"),
                             {axis("vertical"), axis("horizontal")},
                             fields.at("direction") == "transposed"};
  Vector kernel;
  for (const Json& row : rows) {
    std::ranges::move(decode_row(text_of(row), shape.filter_size()), std::back_inserter(kernel));
  }
  return {shape, kernel};
}

Affine decode_sum(const Json& node, const Graph& graph) {
  Affine sum{.operands = {},
             .bias = decode_row(text_of(node.at("bias")), node.at("width")),
             .formula = node.contains("rounds") ? Affine::Formula::rounded_once
                                                : Affine::Formula::in_order,
             .doubt = decode_number(node.value("doubt", "0"))};
  if (node.contains("roundings")) sum.roundings = node.at("roundings").get<std::size_t>();
  for (const Json& operand : node.at("operands")) {
    const std::size_t source = operand.at("node");
    sum.operands.push_back({source, decode_map(operand, graph[source].width)});
  }
  return sum;
}

/// The first nonlinear operation from this place of the list on whose key the node has.
template <std::size_t place = 0>
Operation decode_operation(const Json& node, const Graph& graph) {
  if constexpr (place == std::variant_size_v<Operation>) {
    return decode_sum(node, graph);
  } else {
    using Kind = std::variant_alternative_t<place, Operation>;
    if constexpr (std::constructible_from<Kind, std::size_t, std::string_view>) {
      if (node.contains(Kind::key))
        return Kind(node.at(Kind::key).template get<std::size_t>(), text_of(node.at("function")));
    } else if constexpr (std::derived_from<Kind, Nonlinear>) {
      Nonlinear::Lists lists;
      for (const auto& [key, value] : node.items()) {
        if (node.contains(Kind::key) && value.is_string()) lists[key] = decode_list(text_of(value));
      }
      if (node.contains(Kind::key))
        return Kind(node.at(Kind::key).template get<std::size_t>(), lists);
    }
    return decode_operation<place + 1>(node, graph);
  }
}

}  // namespace

Certificate load_certificate(const std::string& path, std::vector<std::string>* statements) {
  if (access(path.c_str(), R_OK) != 0) {
    throw InputError(fmt::format("{}: {}", path, std::strerror(errno)));
  }
  if (std::filesystem::is_directory(path))
    throw InputError(path + ": is a folder, not a certificate");
  Json document;
  try {
    document = hullproof_check::read_document(path);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw Rejected(error.what());
  }
  Certificate certificate(std::move(document));
  std::vector<std::string> proved = certificate.check();
  if (statements != nullptr) *statements = std::move(proved);
  return certificate;
}

bool has_points(const Certificate& certificate) {
  return certificate.document().contains("points");
}

bool has_network(const Certificate& certificate) {
  return certificate.document().contains("network");
}

bool has_graph(const Certificate& certificate) { return certificate.document().contains("graph"); }

Points decode_points(const Certificate& certificate) {
  if (!has_points(certificate)) throw InputError("the certificate holds no points");
  const Json& points = certificate.document().at("points");
  const std::size_t dimensions = points.at("dimensions");
  Points decoded(points.contains("packed") ? unpack_points(points["packed"], dimensions)
                                           : decode_coordinates(points.at("rows"), dimensions),
                 decode_list(text_of(points.at("labels"))),
                 points.at("classes").get<std::vector<std::string>>());
  Heading heading;
  for (const std::string& name : points.value("names", std::vector<std::string>())) {
    heading.variables.push_back({name, {}, heading.variables.size()});
  }
  decoded.set_heading(std::move(heading));
  return decoded;
}

Network decode_network(const Certificate& certificate) {
  if (has_graph(certificate)) throw InputError("the certificate's network is no chain of layers");
  if (!has_network(certificate)) throw InputError("the certificate holds no network");
  const Json& encoded = certificate.document().at("network");
  Network network;
  for (const Json& fields : encoded.at("layers")) {
    Layer layer;
    layer.inputs =
        network.layers.empty() ? encoded.at("inputs").get<std::size_t>() : network.outputs();
    layer.activation = activation_named(text_of(fields.at("activation")));
    if (fields.contains("slope")) layer.slope = decode_number(text_of(fields.at("slope")));
    layer.doubt = decode_number(fields.value("doubt", "0"));
    const Vector bias = decode_row(text_of(fields.at("bias")), fields.at("weights").size());
    for (const Json& row : fields.at("weights")) {
      layer.units.push_back({decode_terms(text_of(row)), bias[layer.units.size()]});
    }
    network.layers.push_back(std::move(layer));
  }
  return network;
}

Graph decode_graph(const Certificate& certificate) {
  if (!has_graph(certificate)) return graph_of(decode_network(certificate));
  const Json& encoded = certificate.document().at("graph");
  Graph graph(encoded.at("inputs").get<std::size_t>());
  for (const Json& node : encoded.at("nodes"))
    graph.add({decode_operation(node, graph), fmt::format("node {}", graph.size())});
  return graph;
}

Rational decode_number(std::string_view text) {
  const Integer denominator = decode_integer(take_row_denominator(text));
  return fraction(decode_integer(text), denominator);
}

Vector decode_row(std::string_view text, std::size_t length) {
  Vector row(length);
  for (Term& term : decode_terms(text)) row.at(term.input) = std::move(term.weight);
  return row;
}

Rows decode_list(std::string_view text) {
  Rows list;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    std::from_chars(word.begin(), word.end(), list.emplace_back());
  }
  return list;
}

}  // namespace hullproof
