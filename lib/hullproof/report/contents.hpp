// What a report reads from a certificate that the checker has accepted, and its figures.
#pragma once

#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>

#include "hullproof/model/graph.hpp"
#include "hullproof/report/plot.hpp"
#include "hullproof/report/report.hpp"

namespace hullproof {

struct Contents {
  explicit Contents(const Certificate& certificate,
                    const std::vector<std::string>& given_names = {});

  /// The claims of a kind; with `depth`, those about the images under that many layers.
  std::vector<const nlohmann::json*> claims(const char* kind,
                                            std::optional<std::size_t> depth = {}) const;
  Rows rows_of(const nlohmann::json& set) const;
  /// Plain text: "setosa", "the rest" or "3 points".
  std::string name_of(const nlohmann::json& set) const;
  /// About `most` of the rows, evenly spaced within each class, and at least one of each.
  Rows sample(const Rows& rows, std::size_t most) const;
  /// Draws spots[k] in the manner of the class of rows[k], and names the classes.
  void scatter(Plot& plot, const Rows& rows, const std::vector<Spot>& spots) const;

  /// These need a network or a graph.
  std::size_t inputs() const { return graph ? graph->inputs() : network.value().inputs(); }
  std::size_t outputs() const { return graph ? graph->outputs() : network.value().outputs(); }

  const nlohmann::json& document;
  std::optional<Points> points;
  std::optional<Network> network;
  /// In place of `network`. A depth is then a node.
  std::optional<Graph> graph;
  Rows all_rows;
  /// Fit to show, and in the certificate's order, by which its claims count classes.
  std::vector<std::string> names;
  Rows labels;
  /// Fit to show: one for each coordinate of the points, or none.
  std::vector<std::string> coordinate_names;
};

/// 0, 1, …, one for each of the rows.
inline Rows positions_in(const Rows& rows) {
  Rows positions(rows.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

constexpr double large_figure = 520;
constexpr double small_figure = 290;
constexpr const char* separator_style =
    R"(stroke="#222" stroke-width="1.2" stroke-dasharray="5 4")";

/// A table in HTML, or nothing if there is nothing to show.
std::string pair_table(const Contents& contents, const Budget& budget);

/// These need the points.
Figure hull_figure(const Contents& contents);
std::vector<Figure> separator_figures(const Contents& contents);
/// None unless pairs of classes are decided at two depths or more.
std::vector<Figure> depth_figures(const Contents& contents);
/// These need the points, and the network or the graph.
std::vector<Figure> layer_figures(const Contents& contents, const Budget& budget = {});
std::optional<Figure> distance_figure(const Contents& contents);
/// This needs the network or the graph.
std::optional<Figure> region_figure(const Contents& contents, const Rows& through,
                                    const Budget& budget);

/// A claim's `weights` and `bias`.
Unit decode_hyperplane(const nlohmann::json& fields, std::size_t inputs);
inline const std::string& text_at(const nlohmann::json& fields, const char* key) {
  return fields.at(key).get_ref<const std::string&>();
}

}  // namespace hullproof
