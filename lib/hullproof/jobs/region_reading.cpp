#include "hullproof/jobs/region_reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// A categorical column is several coordinates.
Rows coordinates_named(const std::string& name, const Heading& heading, std::size_t inputs,
                       const std::string& by) {
  for (const bool exactly : {true, false}) {
    const auto is_it = [&](const std::string& own) {
      return exactly ? own == name : loosely_spelled(own) == loosely_spelled(name);
    };
    Rows found;
    for (std::uint32_t j = 0; j < heading.variables.size(); ++j) {
      if (is_it(heading.name_of(j)) || is_it(heading.variables[j].name)) found.push_back(j);
    }
    if (found.empty()) continue;
    if (heading.variables[found[0]].column == heading.variables[found.back()].column) return found;
    throw InputError(fmt::format("{}: several columns are named {}", by, shown(name)));
  }
  std::vector<std::string> known;
  for (std::size_t j = 0; j < std::min<std::size_t>(heading.variables.size(), 20); ++j)
    known.push_back(shown(heading.name_of(j)));
  throw InputError(
      fmt::format("{}: no column is named {}; {}", by, shown(name),
                  known.empty() ? fmt::format("the {} have no names here", counted(inputs, "input"))
                                : fmt::format("the columns are {}{}", fmt::join(known, ", "),
                                              inputs > 20 ? ", ..." : "")));
}

/// By input: the index of its value, if it has one.
std::vector<std::optional<std::size_t>> spread(const std::vector<std::string>& names,
                                               const Heading& heading, const StoredGraph& stored,
                                               const std::string& by) {
  const std::size_t n = stored.inputs();
  std::vector<std::optional<std::size_t>> places(n);
  const std::size_t unnamed = std::ranges::count(names, "");
  if (unnamed > 1) {
    if (unnamed < names.size())
      throw InputError(by + ": give all values by name, but one for the other columns");
    const std::vector<std::size_t>& shape = stored.input_shape;
    const bool is_first = shape.size() > 1 && shape.front() == unnamed;
    const bool is_last = shape.size() > 1 && shape.back() == unnamed;
    if (unnamed != n && is_first == is_last) {
      throw InputError(
          fmt::format("{}: there are {} values for inputs of the shape {}; give one, {}or one for "
                      "each of the {} inputs",
                      by, unnamed, fmt::join(shape, " x "),
                      shape.size() > 1 && !is_first ? "one for each channel, " : "", n));
    }
    for (std::size_t j = 0; j < n; ++j)
      places[j] = unnamed == n || is_last ? j % unnamed : j / (n / unnamed);
    return places;
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k].empty()) continue;
    for (const std::uint32_t j : coordinates_named(names[k], heading, n, by)) {
      if (std::exchange(places[j], k))
        throw InputError(fmt::format("{}: {} has two values", by, shown(names[k])));
    }
  }
  if (unnamed == 1)
    std::ranges::replace(places, std::optional<std::size_t>(),
                         std::optional<std::size_t>(std::ranges::find(names, "") - names.begin()));
  return places;
}

template <class Value>
std::vector<std::optional<Value>> by_input(const ByColumn<Value>& given, const Heading& heading,
                                           const StoredGraph& stored, const char* name) {
  std::vector<std::string> names;
  for (const auto& entry : given) names.push_back(entry.first);
  std::vector<std::optional<Value>> values;
  for (const std::optional<std::size_t>& k : spread(names, heading, stored, option(name)))
    values.push_back(k ? std::optional(given[*k].second) : std::nullopt);
  return values;
}

void require_ordered(const ByColumn<ValueRange>& ranges) {
  if (std::ranges::any_of(ranges,
                          [](const auto& own) { return own.second.least > own.second.most; }))
    throw InputError("the range is empty: its low end is above its high end");
}

void require_within(const Box& range, const Box& own, const Points& points,
                    const std::string& name) {
  // The points' box spares a long file an integer for each cell.
  if (range.contains(own.least) && range.contains(own.most)) return;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Vector x = points.coordinates().point(row);
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (range.least[j] <= x[j] && x[j] <= range.most[j]) continue;
      throw InputError(
          fmt::format("{}, line {}: the coordinate {} lies outside the range; {} scales the points",
                      name, points.line(row), decimal_or_fraction(x[j]), option("divide", "N")));
    }
  }
}

std::vector<Box> boxes_of(const PropertySource& source, std::size_t inputs, Steps& steps) {
  std::optional<InputFile> file;
  if (const auto* path = std::get_if<std::string>(&source)) file.emplace(*path);
  const Property property =
      !file ? std::get<Property>(source) : read_vnnlib(*file, [&](const VnnlibVariables& declared) {
        return SideSizes{inputs, declared.sizes()[1]};
      });
  const std::string place = file ? printable(file->name()) + ": " : "";
  if (!property.networks.empty()) throw InputError(place + "a box is that of one network");
  for (const std::string& notice : property.notices) steps.warn(steps.notices.emplace_back(notice));
  const auto cuts_box = [](const Inequality& own) {
    return own.outputs.empty() && own.inputs.size() > 1;
  };
  const auto is_open_end = [](const Inequality& own) { return own.outputs.empty() && own.strict; };
  const auto is_in = [](const std::vector<Case>& cases, const auto& test) {
    return std::ranges::any_of(cases,
                               [&](const Case& one) { return std::ranges::any_of(one, test); });
  };
  const auto reads_inputs = [](const Inequality& own) {
    return own.outputs.empty() && !own.inputs.empty();
  };
  bool is_cut = std::ranges::any_of(
      property.choices, [&](const Choice& own) { return is_in(own.cases, reads_inputs); });
  bool is_open = false;
  std::vector<Box> boxes;
  for (const auto& [box, cases] : property.queries) {
    if (box.least.size() != inputs || box.most.size() != inputs || !box.contains(box.least))
      throw InputError(fmt::format("the box is empty, or does not fit a network of {}",
                                   counted(inputs, "input")));
    is_cut = is_cut || is_in(cases, cuts_box);
    is_open = is_open || is_in(cases, is_open_end);
    boxes.push_back(box);
  }
  if (is_cut || boxes.empty())
    throw InputError(place +
                     "the conditions on the inputs are not a box; verify takes any linear ones");
  if (is_open) steps.warn(steps.notices.emplace_back(place + "the box is taken with all its ends"));
  return boxes;
}

}  // namespace

std::size_t Regions::size() const {
  return !inputs ? boxes.size() : hulls ? inputs->points.classes() : inputs->points.size();
}

Rows Regions::rows(std::size_t k) const {
  return !inputs ? Rows() : hulls ? inputs->points.rows_of(k) : run_of_rows(1, k);
}

Region Regions::operator[](std::size_t k) const {
  return inputs ? region_around(inputs->points.coordinates().select(rows(k)), radius, how)
                : Region{boxes[k]};
}

Box Regions::bounding_box() const {
  if (inputs) return region_around(inputs->points.coordinates(), radius, how).box;
  std::vector<Vector> corners;
  for (const Box& box : boxes) corners.insert(corners.end(), {box.least, box.most});
  return region_around(Coordinates(corners), 0).box;
}

Regions regions_near(Inputs inputs, const Nearness& near, const StoredGraph& stored,
                     const std::string& name, const Rational& stretch) {
  if (std::ranges::any_of(near.eps, [](const auto& own) { return own.second < 0; }))
    throw InputError("eps must not be negative");
  require_ordered(near.range);
  if (near.hulls) require_labels(inputs, name);
  Regions found{
      {}, std::move(inputs), {near.norm}, near.eps.empty() ? 0 : near.eps[0].second, near.hulls};
  const Points& points = found.inputs.value().points;
  if (near.eps.size() > 1 || (near.eps.size() == 1 && !near.eps[0].first.empty())) {
    found.radius = 1;
    for (const auto& unit : by_input(near.eps, points.heading(), stored, "eps"))
      found.how.scales.push_back(unit.value_or(0));
  }
  if (near.range.empty()) return found;
  const Box own = region_around(points.coordinates(), 0).box;
  Box& range = found.how.range.emplace();
  for (std::size_t j = 0;
       const auto& ends : by_input(near.range, points.heading(), stored, "range")) {
    const Rational reach =
        ends ? Rational(0)
             : std::max<Rational>(-own.least[j], own.most[j]) +
                   stretch * found.radius * (found.how.scales.empty() ? 1 : found.how.scales[j]);
    const Rational far = decimal_power(reach > 0 ? decimal_exponent(reach) + 1 : 0);
    range.least.push_back(ends ? ends->least : -far);
    range.most.push_back(ends ? ends->most : far);
    ++j;
  }
  require_within(range, own, points, name);
  return found;
}

Regions read_regions(const RegionSource& source, const StoredGraph& stored, Steps& steps) {
  const Nearness& near = source.near;
  if (source.data) {
    if (source.box) throw InputError("give points or " + option("box") + ", and not both");
    if (near.eps.empty() && !near.hulls)
      throw InputError("give the distance from the points with " + option("eps", "E"));
    return regions_near(steps.inputs(*source.data, stored), near, stored, source.data->name());
  }
  if (!near.eps.empty() || near.hulls)
    throw InputError(option(near.hulls ? "hulls" : "eps") + " needs points");
  if (source.box.has_value() == !near.range.empty()) {
    throw InputError(fmt::format("give one region: {}, {}, or points with {}",
                                 option("box", "FILE"), option("range", "LOW,HIGH"),
                                 option("eps", "E")));
  }
  if (source.box) return {boxes_of(*source.box, stored.inputs(), steps)};
  require_ordered(near.range);
  Box box;
  for (const std::optional<ValueRange>& ends : by_input(near.range, {}, stored, "range")) {
    box.least.push_back(ends.value().least);
    box.most.push_back(ends.value().most);
  }
  return {{std::move(box)}};
}

std::size_t input_named(const std::string& name, const Regions& regions, std::size_t inputs) {
  const std::string_view digits =
      std::string_view(name).substr(lower_case(name).starts_with("x_") ? 2 : 0);
  if (const std::optional<std::size_t> number = whole_number(digits)) {
    if (*number < inputs) return *number;
    throw InputError(fmt::format("{}: the network has {}, counted from 0", option("input"),
                                 counted(inputs, "input")));
  }
  const Rows found = coordinates_named(
      name, regions.inputs ? regions.inputs->points.heading() : Heading(), inputs, option("input"));
  if (found.size() > 1)
    throw InputError(fmt::format("{}: {} is a column of categories", option("input"), shown(name)));
  return found[0];
}

Locus locus_of(const Regions& regions, std::size_t k) {
  return regions.inputs ? Locus(Vicinity{regions.how, regions.rows(k), regions.radius})
                        : regions.boxes[k];
}

Certificate certificate_about(const Regions& regions, const Graph& graph) {
  Certificate certificate = regions.inputs ? Certificate(regions.inputs->points) : Certificate();
  certificate.set_graph(graph);
  return certificate;
}

}  // namespace hullproof
