// Evidence about two hulls, and the answers that consist of it.
#include <algorithm>

#include "hullproof/answers/common.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

/// With a weight for each dimension, unless the points themselves are too large to write out.
Fields hyperplane_fields(const Points& points, const Hyperplane& plane,
                         const std::optional<Rows>& columns) {
  Fields fields = {{"weights", each(plane.weights)}, {"bias", plane.bias}};
  if (!columns) return fields;
  fields["columns"] = each(*columns);
  if (!fits_in_full(points.coordinates())) return fields;
  const auto weight = [&plane, &own = *columns](std::size_t j) {
    const auto place = std::ranges::lower_bound(own, j);
    return place != own.end() && *place == j ? plane.weights[place - own.begin()] : Integer(0);
  };
  return {{"weights", Document::List{points.dimensions(), weight}},
          {"bias", plane.bias},
          {"sparse", Document(fields).as_detail()}};
}

Fields evidence_fields(const Points& points, const Evidence& own, bool with_errors) {
  constexpr std::size_t most_dimensions_shown = 8;
  Fields fields = finding_fields(points, own, own.columns);
  if (with_errors) fields |= errors_fields(points, own, own.errors);
  if (own.margin && points.dimensions() <= most_dimensions_shown) {
    const Coordinates& x = points.coordinates();
    fields |= details({{"nearest_coordinates", std::vector{point_of(x, own.margin->first),
                                                           point_of(x, own.margin->second)}}});
  }
  return fields;
}

Fields layer_fields(const Points& points, const ProbedLayer& layer) {
  const auto result = [&](std::size_t k) {
    Fields fields = finding_fields(points, layer.findings[k]);
    if (k < layer.errors.size())
      fields |= errors_fields(points, layer.findings[k], layer.errors[k]);
    return fields;
  };
  const auto count = [&](auto is) { return std::ranges::count_if(layer.findings, is); };
  Fields fields = Fields{{"name", layer.name},
                         {"dimensions", layer.width},
                         {"depth", layer.depth},
                         {"distortion", distortion_of(points, layer.distortion)},
                         {"results", Document::List{layer.findings.size(), result}}} |
                  details({{"separable", count(&Finding::separable)},
                           {"overlapping", count(&Finding::overlapping)},
                           {"has_errors", !layer.errors.empty()},
                           {"is_enclosed", !layer.is_exact}});
  if (!layer.is_exact && layer.distortion) mark_uncertified(fields, "distortion");
  return fields;
}

}  // namespace

/// Weights are integers over their sum: lowest terms for each would cost more than the search.
Fields overlap_fields(const Points& points, const Combination& first, const Combination& second) {
  const auto side = [&](const Combination& own) {
    return Fields{{"lines", lines_of(points, own.rows)},
                  {"weights", each(own.weights.numerators)},
                  {"total", own.weights.denominator}};
  };
  return {{"first", side(first)}, {"second", side(second)}};
}

Fields verdict_fields(const Points& points, const Finding& finding) {
  const auto& [first, second] = finding.question;
  const std::vector<std::string>& names = points.class_names();
  return {{"first", names[first]},
          {"second", second ? names[*second] : Document()},
          {"verdict", finding.verdict()}};
}

Fields finding_fields(const Points& points, const Finding& finding,
                      const std::optional<Rows>& columns) {
  Fields fields = verdict_fields(points, finding);
  if (const auto* plane = std::get_if<Hyperplane>(&finding.separation))
    fields["hyperplane"] = hyperplane_fields(points, *plane, columns);
  if (const auto* overlap = std::get_if<Overlap>(&finding.separation))
    fields["common_point"] = overlap_fields(points, overlap->first, overlap->second);
  if (const std::optional<Margin>& margin = finding.margin) {
    fields["margin_squared"] = bounds(Fraction{margin->lower}, Fraction{margin->upper});
    fields["nearest_points"] = overlap_fields(points, margin->first, margin->second);
  }
  return fields;
}

Fields errors_fields(const Points& points, const Finding& finding,
                     const std::optional<ErrorBounds>& errors) {
  if (!errors) return finding.separable() ? Fields{{"errors", bounds(0, 0)}} : Fields();
  const auto& [first, second] = finding.question;
  const std::size_t among =
      second ? points.rows_of(first).size() + points.rows_of(*second).size() : points.size();
  const Fields plane = {
      {"hyperplane", hyperplane_fields(points, errors->hyperplane, errors->columns)},
      {"wrong", lines_of(points, errors->wrong)},
      {"among", Document(among).as_detail()}};
  return {{"errors", bounds(errors->lower(), errors->upper()) | plane}};
}

Fields answer_of(const SeparateJob& job, const SeparateResult& result) {
  std::map<const Evidence*, Fields> shared;
  for (const Evidence& own : result.found.evidence) {
    if (own.others.empty()) continue;
    Fields& fields = shared[&own] = evidence_fields(result.points, own, job.errors);
    fields["hyperplane"] = fields["hyperplane"].as_shared();
  }
  const auto entry = [&result, errors = job.errors, shared = std::move(shared)](std::size_t k) {
    const Evidence& own = result.found.about(k);
    if (own.others.empty()) return evidence_fields(result.points, own, errors);
    Fields fields = shared.at(&own);
    fields["second"] = result.points.class_names()[result.found.questions[k].second.value()];
    return fields;
  };
  const Heading& heading = result.points.heading();
  const auto variable = [](const Feature& own) {
    return Fields{{"name", own.name}, {"level", own.level}};
  };
  Fields answer = about(result) | about(result.counts, result.points) |
                  details({{"variables", each(heading.variables, variable)},
                           {"first_index", heading.first_index}});
  answer["results"] = Document::List{result.found.questions.size(), entry};
  if (!heading.variables.empty()) {
    answer["names"] = Document::List{heading.variables.size(),
                                     [&heading](std::size_t j) { return heading.name_of(j); }};
  }
  return answer;
}

Fields answer_of(const ProbeJob& /*job*/, const ProbeResult& result) {
  const auto layer = [&](const ProbedLayer& own) {
    Fields fields = layer_fields(result.points, own);
    if (own.nearby) fields["distance_squared"] = bounds(own.nearby->lower, own.nearby->upper);
    return fields;
  };
  return about(result) | about(result.counts, result.points) |
         Fields{{"layers", each(result.layers, layer)}};
}

}  // namespace hullproof
