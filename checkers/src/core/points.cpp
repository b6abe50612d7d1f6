#include "points.hpp"

#include <algorithm>
#include <set>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Matrix read_coordinates(const Object& fields, bool of_version_2) {
  // Only what sparse points store costs work or memory.
  const std::size_t dimensions = fields.count("dimensions", 1, std::size_t{1} << 31);
  if (!fields.has("packed")) return Matrix::parse(fields.texts("rows"), dimensions, of_version_2);
  require(of_version_2, "packed points are of a later version");
  require(!fields.has("rows"), "there are both rows and packed points");
  const Object packed = fields.object("packed", {"digits", "cells", "denominator"});
  return Matrix::unpack(packed.text("cells"), packed.count("digits", 1, 10), dimensions,
                        parse_integer(packed.text("denominator")));
}

}  // namespace

std::uint32_t Points::class_of(const Indices& rows) const {
  for (const std::uint32_t row : rows) {
    require(labels[row] == labels[rows[0]], "rows ", rows[0], " and ", row, " differ in class");
  }
  return labels[rows.at(0)];
}

std::string Points::name_classes(const Indices& classes) const {
  return (classes.size() == 1 ? "class " : "classes ") +
         listed(classes.size(), 12, [&](std::size_t k) { return names[classes[k]]; });
}

std::string Points::name_omitted() const {
  return listed(omitted.size(), 12, [&](std::size_t k) { return omitted[k]; });
}

Points read_points(const Json& value, bool of_version_2) {
  const Object fields(value,
                      {"dimensions", "classes", "omitted", "labels", "rows", "packed", "names"});
  Points points;
  std::set<std::string_view> seen;
  const auto read_names = [&](const char* key, std::vector<std::string>& names) {
    for (const std::string_view name : fields.texts(key)) {
      names.push_back(quote(name));
      if (name.size() > longest_quote) names.back() += words(" (name ", seen.size(), ")");
      require(seen.insert(name).second, "the class ", names.back(), " is named twice");
    }
  };
  read_names("classes", points.names);
  if (fields.has("omitted")) read_names("omitted", points.omitted);
  points.labels = fields.list("labels", points.names.size());
  points.coordinates = read_coordinates(fields, of_version_2);
  if (fields.has("names")) {
    require(of_version_2, "names are of a later version");
    for (const std::string_view name : fields.texts("names"))
      points.coordinate_names.push_back(quote(name));
    require(points.coordinate_names.size() == points.coordinates.columns(),
            "there is not one name a dimension");
  }
  require(points.coordinates.rows() == points.size(), "there are ", points.size(), " labels for ",
          points.coordinates.rows(), " rows");
  points.members.resize(points.names.size());
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    points.members[points.labels[row]].push_back(row);
  }
  for (std::size_t k = 0; k < points.names.size(); ++k) {
    require(!points.members[k].empty(), "the class ", points.names[k], " has no point");
  }
  return points;
}

Set read_set(const Points& points, const Json& value) {
  const Object fields(value, {"classes", "rows"});
  require(fields.has("classes") != fields.has("rows"), "a set has either classes or rows");
  if (fields.has("rows")) {
    const Indices rows = fields.distinct_list("rows", points.size());
    return {rows, name_rows(rows)};
  }
  const Indices classes = fields.distinct_list("classes", points.names.size());
  Set set{points.members[classes[0]], points.name_classes(classes)};
  spend(4.0 * (classes.size() == 1 ? set.rows.size() : points.size()));
  if (classes.size() > 1) {
    std::vector<bool> chosen(points.names.size());
    for (const std::uint32_t label : classes) chosen[label] = true;
    set.rows = first_indices(points.size());
    std::erase_if(set.rows, [&](std::uint32_t row) { return !chosen[points.labels[row]]; });
  }
  return set;
}

Combination read_combination(const Points& points, const Json& value, const ImagesOf& images) {
  const Object fields(value, {"rows", "weights"});
  const Indices rows = fields.list("rows", points.size());
  require(!rows.empty(), "a combination has no rows");
  const Matrix weights = fields.row("weights", rows.size());
  Integer sum = 0;
  for (const auto& [k, weight] : weights.entries(0)) {
    if (weight < 0) require_that(weights.at(0, k), Is::at_least, 0, "the weight of row ", rows[k]);
    sum += weight;
  }
  require_that(fraction(sum, weights.denominator()), Is::equal_to, 1, "the sum of the weights");
  return {rows, weighted_sum(weights, images ? images(rows) : points.coordinates.select(rows))};
}

void require_same_point(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j) {
  spend(dot_steps(a.stored(i), a.bits(), bits_of(b.denominator())) +
        dot_steps(b.stored(j), b.bits(), bits_of(a.denominator())) +
        64.0 * (a.stored(i) + b.stored(j)));
  Indices stored;
  const auto note = [&](std::size_t column, std::size_t /*place*/) { stored.push_back(column); };
  a.for_row(i, note);
  b.for_row(j, note);
  std::ranges::sort(stored);
  stored.erase(std::unique(stored.begin(), stored.end()), stored.end());
  for (const std::uint32_t k : stored) {
    if (a.numerator(i, k) * b.denominator() == b.numerator(j, k) * a.denominator()) continue;
    reject("coordinate ", k, ": ", failure(a.at(i, k), Is::equal_to, b.at(j, k)));
  }
}

bool includes(const Indices& list, const Indices& rows) {
  spend(list.size());
  return std::includes(list.begin(), list.end(), rows.begin(), rows.end());
}

void for_foreign_pairs(const Indices& labels,
                       const std::function<void(std::size_t, std::size_t)>& visit) {
  spend(0.5 * labels.size() * labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (std::size_t j = i + 1; j < labels.size(); ++j) {
      if (labels[i] != labels[j]) visit(i, j);
    }
  }
}

std::string name_rows(const Indices& rows) {
  return (rows.size() == 1 ? "row " : "rows ") +
         listed(rows.size(), 12, [&](std::size_t k) { return rows[k]; });
}

std::string name_point(const Matrix& matrix, std::size_t row) {
  return "(" + listed(matrix.columns(), 6, [&](std::size_t k) { return show(matrix.at(row, k)); }) +
         ")";
}

}  // namespace hullproof_check
