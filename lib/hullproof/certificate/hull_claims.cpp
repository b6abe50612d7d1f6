#include "hullproof/certificate/hull_claims.hpp"

#include <utility>

#include "hullproof/certificate/encoding.hpp"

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
  return {{"rows", encode_list(combination.rows)},
          {"weights", encode_row(combination.weights.numerators, combination.weights.denominator)}};
}

Json opposing_classes(const Points& points, const Question& question) {
  if (question.second) return class_set({*question.second});
  std::vector<std::uint32_t> rest;
  for (std::uint32_t label = 0; label < points.classes(); ++label) {
    if (label != question.first) rest.push_back(label);
  }
  return class_set(rest);
}

}  // namespace

Json encode_hyperplane(const Hyperplane& hyperplane) {
  return {{"weights", encode_row(hyperplane.weights)}, {"bias", hyperplane.bias.get_str()}};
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
  claim["weights"] = encode_row(margin.normal);
  claim["lower"] = to_string(margin.lower);
  claim["upper"] = to_string(margin.upper);
  return about_two_sets("margin", std::move(first), std::move(second), depth, std::move(claim));
}

void add_findings(Certificate& certificate, const Points& points,
                  const std::vector<Finding>& findings, std::size_t depth) {
  for (const Finding& finding : findings) {
    const Json first = class_set({finding.question.first});
    const Json second = opposing_classes(points, finding.question);
    if (const auto* hyperplane = std::get_if<Hyperplane>(&finding.separation)) {
      certificate.add(separation_claim(first, second, *hyperplane, depth));
    } else if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
      certificate.add(overlap_claim(first, second, *overlap, depth));
    }
    if (finding.margin) certificate.add(margin_claim(first, second, *finding.margin, depth));
  }
}

Certificate certify(const Points& points, const std::vector<Finding>& findings) {
  Certificate certificate(points);
  add_findings(certificate, points, findings);
  return certificate;
}

}  // namespace hullproof
