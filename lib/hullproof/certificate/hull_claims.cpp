#include "hullproof/certificate/hull_claims.hpp"

#include <utility>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/hulls/class_evidence.hpp"

namespace hullproof {
namespace {

Json about_two_sets(const char* kind, Json first, Json second, std::size_t depth, Json claim) {
  claim["kind"] = kind;
  claim["first"] = std::move(first);
  claim["second"] = std::move(second);
  if (depth > 0) claim["depth"] = depth;
  return claim;
}

Json encode_combination(const Combination& combination) {
  return {{"rows", encode_list(combination.rows)}, {"weights", encode_row(combination.weights)}};
}

Json opposing_classes(const Points& points, const Question& question) {
  if (question.second) return class_set({*question.second});
  std::vector<std::uint32_t> rest;
  for (std::uint32_t label = 0; label < points.classes(); ++label) {
    if (label != question.first) rest.push_back(label);
  }
  return class_set(rest);
}

/// With `columns`, the finding's weights are those of these columns.
void add_finding(Certificate& certificate, const Finding& finding, const Json& second,
                 const std::optional<Rows>& columns, std::size_t depth) {
  const Json first = class_set({finding.question.first});
  const auto add = [&](Json claim, const IntegerVector& weights) {
    if (columns) claim["weights"] = encode_normal(weights, columns);
    certificate.add(std::move(claim));
  };
  if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
    add(separation_claim(first, second, *hyperplane, depth), hyperplane->weights);
  } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
    certificate.add(overlap_claim(first, second, *overlap, depth));
  }
  if (finding.margin)
    add(margin_claim(first, second, *finding.margin, depth), finding.margin->normal);
}

}  // namespace

Json encode_hyperplane(const Hyperplane& hyperplane) {
  return {{"weights", encode_normal(hyperplane.weights)}, {"bias", hyperplane.bias.get_str()}};
}

Json encode_combinations(const Combination& first, const Combination& second) {
  return {{"first_point", encode_combination(first)}, {"second_point", encode_combination(second)}};
}

Json separation_claim(Json first, Json second, const Hyperplane& hyperplane, std::size_t depth) {
  return about_two_sets("separation", std::move(first), std::move(second), depth,
                        encode_hyperplane(hyperplane));
}

Json overlap_claim(Json first, Json second, const Overlap& overlap, std::size_t depth) {
  return about_two_sets("overlap", std::move(first), std::move(second), depth,
                        encode_combinations(overlap.first, overlap.second));
}

Json margin_claim(Json first, Json second, const Margin& margin, std::size_t depth) {
  Json claim = encode_combinations(margin.first, margin.second);
  claim["weights"] = encode_normal(margin.normal);
  claim["lower"] = to_string(margin.lower);
  claim["upper"] = to_string(margin.upper);
  return about_two_sets("margin", std::move(first), std::move(second), depth, std::move(claim));
}

void add_findings(Certificate& certificate, const Points& points,
                  const std::vector<Finding>& findings, std::size_t depth) {
  for (const Finding& finding : findings) {
    add_finding(certificate, finding, opposing_classes(points, finding.question), {}, depth);
  }
}

void add_errors(Certificate& certificate, const Points& points, const Question& question,
                const ErrorBounds& bounds, std::size_t depth) {
  Json claim = {{"weights", encode_normal(bounds.hyperplane.weights, bounds.columns)},
                {"bias", bounds.hyperplane.bias.get_str()},
                {"wrong", encode_list(bounds.wrong)},
                {"shares", encode_row(bounds.shares)},
                {"lower", bounds.lower()}};
  for (const Overlap& conflict : bounds.conflicts)
    claim["conflicts"].push_back(encode_combinations(conflict.first, conflict.second));
  certificate.add(about_two_sets("errors", class_set({question.first}),
                                 opposing_classes(points, question), depth, std::move(claim)));
}

Certificate certify(const Points& points, const ClassEvidence& found) {
  Certificate certificate(points);
  for (const Evidence& own : found.evidence) {
    Rows others = own.others;
    if (!others.empty()) others.insert(others.begin(), own.question.second.value());
    add_finding(certificate, own,
                others.empty() ? opposing_classes(points, own.question) : class_set(others),
                own.columns, 0);
    if (own.errors) add_errors(certificate, points, own.question, *own.errors);
  }
  return certificate;
}

Certificate certify(const Points& points, const std::vector<Finding>& findings) {
  Certificate certificate(points);
  add_findings(certificate, points, findings);
  return certificate;
}

}  // namespace hullproof
