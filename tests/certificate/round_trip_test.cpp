// What is put into a certificate comes back from its file, and the checker reads the same from it.
#include <rapidcheck/catch.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/subject.hpp"
#include "hullproof/model/dense_layer.hpp"
#include "hullproof/run/input_error.hpp"
#include "small_graphs.hpp"

namespace hullproof {
namespace {

using testing::mixed_numbers;
using testing::pick;

Points points_of_width(std::size_t width) {
  std::vector<Vector> rows;
  std::vector<std::string> labels;
  for (int count = pick(1, 5); count > 0; --count) {
    rows.push_back(mixed_numbers(width));
    labels.emplace_back(std::array{"a", "b c", "\"é\"\n"}.at(pick(0, 2)));
  }
  return {rows, labels};
}

/// Loading checks it, so a claim on the values shows that the checker has read the same network.
Certificate reloaded(const Certificate& certificate) {
  const std::string name =
      "hullproof-" + std::to_string(getpid()) + (pick(0, 1) == 0 ? ".json" : ".json.gz");
  const std::filesystem::path path = std::filesystem::temp_directory_path() / name;
  certificate.save(path);
  Certificate loaded = load_certificate(path);
  std::filesystem::remove(path);
  return loaded;
}

TEST_CASE("a row comes back, dense or sparse") {
  rc::prop("", [] {
    const Vector row = mixed_numbers(pick(1, 9));
    RC_ASSERT(decode_row(encode_row(row), row.size()) == row);
    RC_ASSERT(decode_row(encode_terms(dense_unit(row).terms), row.size()) == row);
  });
}

TEST_CASE("points and a chain come back from version 1") {
  rc::prop("", [] {
    const Points points = points_of_width(pick(1, 4));
    Network network;
    for (int count = pick(1, 3); count > 0; --count) {
      std::vector<Vector> weights(pick(1, 3));
      for (Vector& row : weights)
        row = mixed_numbers(network.layers.empty() ? points.dimensions() : network.outputs());
      const auto activation = static_cast<Activation>(pick(0, 3));
      network.layers.push_back(dense_layer(weights, mixed_numbers(weights.size()), activation,
                                           activation == Activation::leaky ? fraction(-2, 7) : 0));
    }
    Certificate written(points);
    written.set_network(network);
    written.add(values_claim(evaluate(network, points.coordinates())));
    const Certificate loaded = reloaded(written);
    RC_ASSERT(loaded.document().at("version").get<int>() == 3);
    RC_ASSERT(decode_network(loaded) == network);
    RC_ASSERT(decode_graph(loaded) == graph_of(network));
    RC_ASSERT(!difference(loaded, points));
    const Points back = decode_points(loaded);
    RC_ASSERT(back.class_names() == points.class_names());
    for (std::size_t row = 0; row < points.size(); ++row)
      RC_ASSERT(back.coordinates().point(row) == points.coordinates().point(row));
  });
}

TEST_CASE("a graph comes back with its kernels and roundings, and another graph differs") {
  rc::prop("", [] {
    Graph graph = testing::any_graph();
    const Points points = points_of_width(graph.inputs());
    Certificate certificate(points);
    certificate.set_graph(graph);
    certificate.add(values_claim(evaluate(graph, points.coordinates())));
    const Certificate loaded = reloaded(certificate);
    RC_ASSERT(loaded.document().at("version").get<int>() == 3);
    const Graph back = decode_graph(loaded);
    RC_ASSERT(back == graph);
    for (std::size_t v = 0; v < graph.size(); ++v) {
      if (const auto* sum = graph[v].as<Affine>())
        RC_ASSERT(back[v].as<Affine>()->roundings == sum->roundings);
    }
    RC_ASSERT_THROWS_AS(decode_network(loaded), InputError);
    RC_ASSERT(!difference(loaded, stored_graph(graph)));
    graph.add_rectifier(graph.last());
    RC_ASSERT(difference(loaded, stored_graph(graph)).has_value());
  });
}

}  // namespace
}  // namespace hullproof
