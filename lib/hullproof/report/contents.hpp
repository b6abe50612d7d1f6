// What a report reads from a certificate that the checker has accepted, and its figures.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/report/plot.hpp"
#include "hullproof/report/report.hpp"

namespace hullproof {

struct Contents {
  explicit Contents(const Certificate& certificate, const ReportOptions& options = {});

  /// The claims of a kind; with `depth`, those about the images under that many layers.
  std::vector<const nlohmann::json*> claims(const char* kind,
                                            std::optional<std::size_t> depth = {}) const;
  bool has(const char* kind) const { return !claims(kind).empty(); }
  Rows rows_of(const nlohmann::json& set) const;
  /// The record of how the files were read, which may be empty.
  nlohmann::json reading() const { return document.value("reading", nlohmann::json::object()); }

  // Plain text, with rows and layers counted from 1 as the commands count them.
  /// “setosa”, the rest, a set of 3 points or row 4.
  std::string name_of(const nlohmann::json& set) const;
  std::string quoted(std::size_t label) const { return "“" + names[label] + "”"; }
  /// "row 4", or "row 4 (line 5)".
  std::string row_name(std::size_t row) const;
  /// "at the input", "after layer 2", "after layer 2 (node 5)" or "at node 5".
  std::string place(std::size_t depth) const;
  /// "after layer 2, " to start a sentence. Without a network there is only one place, and nothing.
  std::string place_and_comma(std::size_t depth) const;
  /// "2/255" or "0.25" where that is exact, and else a decimal on that side of it.
  std::string radius_phrase(Towards side, const Rational& radius) const;
  /// The name of a coordinate, or "x3".
  std::string coordinate_name(std::size_t j) const;
  /// "statement 3", for one of the certificate's claims.
  std::string statement_of(const nlohmann::json& claim) const;

  /// About `most` of the rows, evenly spaced within each class, and at least one of each.
  Rows sample(const Rows& rows, std::size_t most) const;
  /// Draws spots[k] in the manner of the class of rows[k], and names the classes.
  void scatter(Plot& plot, const Rows& rows, const std::vector<Spot>& spots) const;

  /// This needs the points. Sparse ones may have too many dimensions.
  bool can_draw_points() const {
    return points.value().coordinates().pattern() == nullptr || points.value().dimensions() <= 4096;
  }

  bool has_function() const { return network || graph; }
  /// These need a network or a graph.
  Vector outputs_at(const Vector& input) const;
  std::size_t inputs() const { return graph ? graph->inputs() : network.value().inputs(); }
  std::size_t outputs() const { return graph ? graph->outputs() : network.value().outputs(); }
  /// The depth of the output.
  std::size_t deepest() const { return graph ? graph->last() : network.value().layers.size(); }

  const nlohmann::json& document;
  /// Claims about the points that the report has made, and the checker has verified.
  nlohmann::json added = nlohmann::json::array();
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
  /// Fit to show: the name of the column of labels, or nothing.
  std::string label_name;
  /// As in ReportOptions.
  Rows lines;
  bool has_property_file;
  /// The command's number for each depth that it has probed, where that is not the depth itself.
  std::map<std::size_t, std::size_t> layer_at;
};

constexpr const char* separator_style =
    R"(stroke="currentColor" stroke-width="1.2" stroke-dasharray="5 4")";

/// Tables in HTML, or nothing if there is nothing to show.
std::string pair_table(const Contents& contents);
/// This needs the network or the graph.
std::string network_table(const Contents& contents);

/// These need the points.
Figure hull_figure(const Contents& contents);
std::vector<Figure> separator_figures(const Contents& contents);
/// None unless pairs of classes are decided at two depths or more.
std::vector<Figure> depth_figures(const Contents& contents);
/// These need the points, and the network or the graph.
std::vector<Figure> layer_figures(const Contents& contents, const Budget& budget = {});
std::optional<Figure> distance_figure(const Contents& contents);
/// This needs the network or the graph. Nothing if there are too many regions, or nothing to see.
std::optional<Figure> region_figure(const Contents& contents, const Rows& through,
                                    const Budget& budget);

/// A claim's `weights` and `bias`.
Unit decode_hyperplane(const nlohmann::json& fields, std::size_t inputs);
inline const std::string& text_at(const nlohmann::json& fields, const char* key) {
  return fields.at(key).get_ref<const std::string&>();
}
inline Rational number_at(const nlohmann::json& fields, const char* key) {
  return decode_number(text_at(fields, key));
}
inline Vector row_of(const nlohmann::json& text, std::size_t length) {
  return decode_row(text.get_ref<const std::string&>(), length);
}
inline Vector row_at(const nlohmann::json& fields, const char* key, std::size_t length) {
  return row_of(fields.at(key), length);
}
inline Rows list_at(const nlohmann::json& fields, const char* key) {
  return decode_list(text_at(fields, key));
}

}  // namespace hullproof
