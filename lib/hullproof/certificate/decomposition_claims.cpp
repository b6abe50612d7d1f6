#include "hullproof/certificate/decomposition_claims.hpp"

#include <utility>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"

namespace hullproof {
namespace {

Json lower_bound_claim(const LowerBound& bound) {
  Json claim = {
      {"kind", "lower_bound"}, {"classes", encode_list(bound.classes)}, {"parts", bound.parts}};
  claim["together"] = claim["conflicts"] = Json::array();
  for (const Rows& rows : bound.together) claim["together"].push_back(encode_list(rows));
  for (const Overlap& conflict : bound.conflicts) {
    claim["conflicts"].push_back(encode_combinations(conflict.first, conflict.second));
  }
  std::string split;
  for (const auto [kind, index] : bound.split) {
    if (!split.empty()) split += ' ';
    split += kind == SplitToken::Kind::enough_parts
                 ? "n"
                 : (kind == SplitToken::Kind::row ? 'r' : 'c') + std::to_string(index);
  }
  claim["split"] = std::move(split);
  return claim;
}

}  // namespace

Json decomposition_claim(const Decomposition& decomposition, std::size_t depth) {
  Json claim = {{"kind", "decomposition"}};
  const std::vector<Part>& parts = decomposition.parts;
  std::vector<std::uint32_t> pairs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    claim["parts"].push_back(encode_list(parts[i].rows));
    for (std::size_t j = i + 1; j < parts.size(); ++j) {
      if (parts[i].label != parts[j].label) pairs.push_back(decomposition.separator_of(i, j));
    }
  }
  for (const Separator& separator : decomposition.separators) {
    claim["hyperplanes"].push_back(encode_hyperplane(separator.hyperplane));
  }
  claim["pairs"] = encode_list(pairs);
  if (depth > 0) claim["depth"] = depth;
  return claim;
}

Json theorem_claim(int number) { return {{"kind", "theorem"}, {"number", unsigned(number)}}; }

void add_structure(Certificate& certificate, const Points& points, const Structure& structure) {
  for (const auto& [first, second] : structure.shared) {
    certificate.add(overlap_claim(row_set({first}), row_set({second}),
                                  {single_point(first), single_point(second)}));
  }
  // Beside a DCHD, one overlap is enough to show why a simpler statement does not hold.
  if (!structure.decomposition) {
    add_findings(certificate, points, structure.findings);
  } else if (const Finding* overlap = structure.first_overlap()) {
    add_findings(certificate, points, {*overlap});
  }
  for (const auto& [row, hull] : structure.convex.inner_points) {
    certificate.add(overlap_claim(row_set({row}), class_set({1 - points.labels()[row]}),
                                  {single_point(row), hull}));
  }
  if (!structure.decomposition) return;
  Json answer = decomposition_claim(*structure.decomposition);
  if (structure.convex.decomposition) {
    Json convex = decomposition_claim(*structure.convex.decomposition);
    if (convex != answer) certificate.add(std::move(convex));
  }
  certificate.add(std::move(answer));
}

void add_fewest_parts(Certificate& certificate, const Points& points, const FewestParts& fewest) {
  add_structure(certificate, points, fewest.structure);
  for (const LowerBound& bound : fewest.bounds) certificate.add(lower_bound_claim(bound));
}

Certificate certify(const Points& points, const FewestParts& fewest) {
  Certificate certificate(points);
  add_fewest_parts(certificate, points, fewest);
  return certificate;
}

Certificate certify(const Points& points, const Structure& structure) {
  Certificate certificate(points);
  add_structure(certificate, points, structure);
  return certificate;
}

Certificate certify(const Points& points, const Proof& proof) {
  Certificate certificate = certify(points, proof.structure);
  if (!proof.network) return certificate;
  certificate.set_network(*proof.network);
  certificate.add(proof.images ? decomposition_claim(*proof.images, 1)
                               : Json{{"kind", "classification"}});
  if (proof.theorem) certificate.add(theorem_claim(*proof.theorem));
  return certificate;
}

}  // namespace hullproof
