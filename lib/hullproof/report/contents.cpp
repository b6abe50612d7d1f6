#include "hullproof/report/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/report/lettering.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// A name that could pass for another, or for the report's own words, is quoted and escaped as the
/// commands do it. A page would merge its blanks, so those are marked.
std::vector<std::string> names_to_show(const std::vector<std::string>& names) {
  std::vector<std::string> shown;
  std::map<std::string, std::size_t> uses;
  for (const std::string& name : names) ++uses[shown.emplace_back(isolated(name))];
  const std::vector<std::size_t> alike = look_alikes(names);
  const std::vector<std::string> printed = printable(names);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const bool has_odd_blanks =
        !names[k].empty() && (' ' + names[k] + ' ').find("  ") != std::string::npos;
    if (!has_odd_blanks && alike[k] == k && uses[shown[k]] == 1 && names[k] != "the rest") continue;
    std::string marked;
    for (const char letter : alike[k] != k ? printed[k] : in_quotes(names[k]))
      letter == ' ' && has_odd_blanks ? marked += "␣" : marked += letter;
    shown[k] = isolated(marked);
  }
  return shown;
}

/// `probe`, and `audit` in a graph, count the depths at which they decide pairs. In a chain every
/// other command counts all layers.
std::map<std::size_t, std::size_t> probed_layers(const Contents& contents) {
  // After a curve, a layer at which the classes overlap has no claim to be counted by.
  if (contents.graph && contents.graph->is_enclosed()) return {};
  std::set<std::size_t> depths;
  for (const nlohmann::json& claim : contents.document.at("claims")) {
    const std::string& kind = text_at(claim, "kind");
    if (kind == "separation" || kind == "overlap") {
      depths.insert(claim.value("depth", 0U));
    } else if (contents.network && kind != "margin" && kind != "errors" && kind != "distortion") {
      return {};
    }
  }
  std::map<std::size_t, std::size_t> layers;
  if (!depths.contains(0) || (contents.network && *depths.rbegin() < depths.size())) return layers;
  for (const std::size_t depth : depths) layers.emplace(depth, layers.size());
  return layers;
}

}  // namespace

Contents::Contents(const Certificate& certificate, const ReportOptions& options)
    : document(certificate.document()),
      label_name(isolated(options.label_name)),
      lines(options.lines),
      has_property_file(options.has_property_file) {
  if (has_network(certificate)) network = decode_network(certificate);
  if (has_graph(certificate)) graph = decode_graph(certificate);
  if (!has_points(certificate)) return;
  all_rows = run_of_rows(points.emplace(decode_points(certificate)).size());
  names = names_to_show(document.at("points").at("classes"));
  labels = list_at(document.at("points"), "labels");
  const std::vector<std::string>& given = options.coordinate_names;
  coordinate_names =
      names_to_show(given.empty() ? document.at("points").value("names", given) : given);
  if (!coordinate_names.empty() && coordinate_names.size() != points->dimensions())
    throw InputError("there is not one name for each coordinate");
  if (!lines.empty() && lines.size() != all_rows.size())
    throw InputError("there is not one line for each point");
  layer_at = probed_layers(*this);
}

std::vector<const nlohmann::json*> Contents::claims(const char* kind,
                                                    std::optional<std::size_t> depth) const {
  std::vector<const nlohmann::json*> found;
  for (const nlohmann::json& claim : document.at("claims")) {
    if (claim.at("kind") == kind && (!depth || claim.value("depth", 0U) == *depth))
      found.push_back(&claim);
  }
  return found;
}

Rows Contents::rows_of(const nlohmann::json& set) const {
  if (set.contains("rows")) return list_at(set, "rows");
  std::vector<bool> chosen(names.size());
  for (const std::uint32_t label : list_at(set, "classes")) chosen[label] = true;
  Rows rows;
  std::ranges::copy_if(all_rows, std::back_inserter(rows),
                       [&](auto row) { return chosen[labels[row]]; });
  return rows;
}

std::string Contents::name_of(const nlohmann::json& set) const {
  const Rows list = list_at(set, set.contains("rows") ? "rows" : "classes");
  if (set.contains("rows"))
    return list.size() == 1 ? row_name(list[0]) : fmt::format("a set of {} points", list.size());
  if (list.size() == 1) return quoted(list[0]);
  return list.size() + 1 == names.size() ? "the rest" : fmt::format("{} classes", list.size());
}

std::string Contents::row_name(std::size_t row) const {
  return fmt::format("row {}{}", row + 1,
                     lines.empty() ? "" : fmt::format(" (line {})", lines[row]));
}

std::string Contents::place(std::size_t depth) const {
  if (depth == 0) return "at the input";
  if (!graph && layer_at.empty()) return fmt::format("after layer {}", depth);
  const std::string step = fmt::format("{} {}", graph ? "node" : "dense layer", depth);
  if (layer_at.contains(depth)) return fmt::format("after layer {} ({})", layer_at.at(depth), step);
  return (graph ? "at " : "after ") + step;
}

std::string Contents::place_and_comma(std::size_t depth) const {
  return has_function() ? place(depth) + ", " : "";
}

std::string Contents::radius_phrase(Towards side, const Rational& radius) const {
  std::string decimal = decimal_bound(side, radius);
  if (decimal_bound(Towards::below, radius) == decimal_bound(Towards::above, radius))
    return decimal;
  // Whoever has divided pixels by 255 thinks of 3/255, and not of 1/85.
  const Rational divisor = decode_number(reading().value("divided_by", "1"));
  const Rational steps = radius * divisor;
  if (divisor > 1 && divisor.get_den() == 1 && steps.get_den() == 1)
    return steps.get_str() + '/' + divisor.get_str();
  return radius.get_den() <= 1000 && radius < 1000 ? radius.get_str() : decimal;
}

Vector Contents::outputs_at(const Vector& input) const {
  return graph ? evaluate(*graph, input) : evaluate(network.value(), input);
}

std::string Contents::coordinate_name(std::size_t j) const {
  return coordinate_names.empty() ? fmt::format("x{}", j + 1) : coordinate_names[j];
}

std::string Contents::statement_of(const nlohmann::json& claim) const {
  return fmt::format("statement {}", &claim - &document.at("claims").at(0) + 1);
}

Rows Contents::sample(const Rows& rows, std::size_t most) const {
  const std::size_t stride = (rows.size() + most - 1) / most;
  std::vector<std::size_t> seen(names.size());
  Rows chosen;
  for (const std::uint32_t row : rows) {
    if (seen[labels[row]]++ % stride == 0) chosen.push_back(row);
  }
  return chosen;
}

void Contents::scatter(Plot& plot, const Rows& rows, const std::vector<Spot>& spots) const {
  std::map<std::uint32_t, std::vector<Spot>> by_class;
  for (std::size_t k = 0; k < rows.size(); ++k) by_class[labels[rows[k]]].push_back(spots[k]);
  const std::size_t marks = count_distinct(spots);
  const double radius = marks <= 30 ? 4 : marks <= 600 ? 2.4 : 1.4;
  const auto is_short = [&](const auto& own) { return text_width(names[own.first]) <= 40; };
  const bool by_number = !std::ranges::all_of(by_class, is_short);
  std::size_t number = 0;
  for (const auto& [label, own] : by_class) {
    plot.markers(own, label, radius);
    if (by_class.size() > 40 || names[label].empty()) continue;
    if (by_class.size() <= distinct_colours) {
      plot.name_class(label, names[label]);
      continue;
    }
    const std::string tag = by_number ? std::to_string(++number) : names[label];
    plot.tag(own, tag);
    plot.name_class(label, by_number ? tag + ": " + names[label] : tag);
  }
}

Unit decode_hyperplane(const nlohmann::json& fields, std::size_t inputs) {
  return dense_unit(row_at(fields, "weights", inputs), number_at(fields, "bias"));
}

}  // namespace hullproof
