// The value types of docs/certificate.md, as text and JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "hullproof/model/chain.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

using Json = nlohmann::json;

std::string encode_list(std::span<const std::uint32_t> indices);
std::string encode_row(const IntegerVector& numerators, const Integer& denominator = 1);
std::string encode_row(const ScaledVector& row);
std::string encode_row(const Vector& values);
/// The weights of these columns, or else of all. A long row that is mostly 0 is written sparse.
std::string encode_normal(const IntegerVector& weights, const std::optional<Rows>& columns = {});
/// A sparse row.
std::string encode_terms(const std::vector<Term>& terms);
/// A unit's weights, as a sparse row where that is shorter.
std::string encode_weights(const Unit& unit, std::size_t inputs);
Json encode_rows(const Coordinates& coordinates);

Json class_set(const std::vector<std::uint32_t>& classes);
Json row_set(const Rows& rows);

Json encode_points(const Points& points);
Json encode_network(const Network& network);
/// The same, straight from the nodes of its graph.
Json encode_network(const Graph& graph, std::span<const ChainLayer> layers);
Json encode_graph(const Graph& graph);

}  // namespace hullproof
