#include "hullproof/report/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Names that would look alike on the page, where blanks collapse and a figure shows only a name's
/// start, get their class's number in front.
std::vector<std::string> names_to_show(std::vector<std::string> names) {
  const auto start = [](const std::string& name) {
    std::string shown = escaped(shortened(composed(name), 20));
    std::erase(shown, ' ');
    return shown;
  };
  std::map<std::string, std::size_t> starts;
  for (const std::string& name : names) ++starts[start(name)];
  const std::vector<std::size_t> alike = look_alikes(names);
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (alike[k] != k || starts[start(names[k])] > 1) names[k] = fmt::format("{}: {}", k, names[k]);
  }
  return names;
}

}  // namespace

Contents::Contents(const Certificate& certificate, const std::vector<std::string>& given_names)
    : document(certificate.document()) {
  if (has_network(certificate)) network = decode_network(certificate);
  if (has_graph(certificate)) graph = decode_graph(certificate);
  if (!has_points(certificate)) return;
  all_rows.resize(points.emplace(decode_points(certificate)).size());
  std::iota(all_rows.begin(), all_rows.end(), 0);
  names = names_to_show(document.at("points").at("classes"));
  labels = decode_list(text_at(document.at("points"), "labels"));
  coordinate_names =
      given_names.empty() ? document.at("points").value("names", given_names) : given_names;
  if (!coordinate_names.empty() && coordinate_names.size() != points->dimensions())
    throw InputError("there is not one name for each coordinate");
  for (std::string& name : coordinate_names) name = inert(name);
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
  if (set.contains("rows")) return decode_list(text_at(set, "rows"));
  std::vector<bool> chosen(names.size());
  for (const std::uint32_t label : decode_list(text_at(set, "classes"))) chosen[label] = true;
  Rows rows;
  std::ranges::copy_if(all_rows, std::back_inserter(rows),
                       [&](auto row) { return chosen[labels[row]]; });
  return rows;
}

std::string Contents::name_of(const nlohmann::json& set) const {
  const Rows list = decode_list(text_at(set, set.contains("rows") ? "rows" : "classes"));
  if (set.contains("rows"))
    return list.size() == 1 ? fmt::format("row {}", list[0])
                            : fmt::format("{} points", list.size());
  if (list.size() == 1) return names[list[0]];
  return list.size() + 1 == names.size() ? "the rest" : fmt::format("{} classes", list.size());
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
  const double radius = rows.size() <= 30 ? 4.5 : rows.size() <= 600 ? 2.8 : 1.8;
  for (const auto& [label, own] : by_class) {
    plot.markers(own, label, radius);
    if (by_class.size() <= 40 && !names[label].empty()) plot.name_class(label, names[label]);
  }
}

Unit decode_hyperplane(const nlohmann::json& fields, std::size_t inputs) {
  return dense_unit(decode_row(text_at(fields, "weights"), inputs),
                    decode_number(text_at(fields, "bias")));
}

}  // namespace hullproof
