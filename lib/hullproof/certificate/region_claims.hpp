// Claims about all inputs of a region, and the inputs that refute them.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/exact/precision.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

/// The inputs within a radius of the hull of some of a certificate's rows.
struct Vicinity {
  Surroundings how;
  Rows rows;
  Rational radius;
};
/// The region of a claim.
using Locus = std::variant<Box, Vicinity>;

/// An object with the key `box` or `around`. The second has `input` too.
nlohmann::json encode_locus(const Locus& locus);
nlohmann::json encode_point(const Locus& locus, const RegionPoint& point);
/// From an object with the keys `norm`, `range`, `ranges` and `scales`.
Surroundings decode_surroundings(const nlohmann::json& fields, std::size_t inputs);
/// The box of an object with `box` or `around`. Only the second reads the points.
Box decode_box(const nlohmann::json& fields, std::size_t inputs,
               const std::optional<Points>& points);

/// With a precision, the certificate's graph must describe float runs.
nlohmann::json region_claim(const Locus& locus, const std::vector<Case>& cases,
                            const RegionProof& proof, std::optional<Precision> precision);
nlohmann::json counterexample_claim(const Locus& locus, const std::vector<Case>& cases,
                                    const Witness& witness, std::optional<Precision> precision);
nlohmann::json region_claim(const Query& query, const RegionProof& proof,
                            std::optional<Precision> precision);
nlohmann::json counterexample_claim(const Query& query, const Witness& witness,
                                    std::optional<Precision> precision);
/// Of either kind of claim. The second is for one with a box.
std::vector<Case> decode_cases(const nlohmann::json& claim, std::size_t inputs,
                               std::size_t outputs);
Query decode_query(const nlohmann::json& claim, std::size_t inputs, std::size_t outputs);
/// From a claim, and the object in it that has the key `proof`.
RegionProof decode_proof(const nlohmann::json& claim, const nlohmann::json& entry);

std::optional<Precision> precision_of(const nlohmann::json& claim);

struct PropertyVerdict {
  bool holds = false;
  /// Why the certificate does not settle the property, if it does not.
  std::optional<std::string> difference = {};
  /// That of the counterexample's run, or of the runs that all the proofs cover.
  std::optional<Precision> precision = {};
  /// The query that it meets, and the counterexample without its outputs.
  std::optional<std::pair<std::size_t, Witness>> counterexample = {};
};
/// What a valid certificate with that graph says of a property.
PropertyVerdict verdict_on(const Certificate& certificate, const Property& property,
                           const Graph& graph);

/// What the regions around some points have in common.
struct Neighbourhoods {
  Surroundings how = {};
  /// The output that stands for each class of the points.
  std::vector<std::size_t> outputs = {};
  std::optional<Precision> precision = {};
};

/// Whether it is a `robust` or a `broken` claim about such regions.
bool is_about(const nlohmann::json& claim, const Neighbourhoods& how);

/// What was found within a radius of the hull of some rows of one class.
template <class Evidence>
struct Around {
  Rows rows;
  Rational radius;
  Evidence evidence;
};

/// These add as few claims as hold them all. No row may be in two entries.
void add_robust_claims(Certificate& certificate, const Neighbourhoods& how,
                       const std::vector<Around<RegionProof>>& proofs);
void add_broken_claims(Certificate& certificate, const Neighbourhoods& how,
                       const std::vector<Around<Witness>>& witnesses);

}  // namespace hullproof
