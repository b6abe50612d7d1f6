// What the claims say about pairs of classes, and what the report finds out beyond that.
#pragma once

#include <tuple>

#include "hullproof/report/contents.hpp"

namespace hullproof {

struct ClassPair {
  std::size_t depth;
  std::uint32_t first;
  /// Above `first`. Without it, all the other classes, of which there are two or more.
  std::optional<std::uint32_t> second;

  bool operator<(const ClassPair& other) const {
    return std::tie(depth, first, second) < std::tie(other.depth, other.first, other.second);
  }
};

struct PairFacts {
  bool separable = false;
  /// The claims of those kinds, if there are any.
  const nlohmann::json* margin = nullptr;
  const nlohmann::json* errors = nullptr;
  /// Whether it rests on one of Contents::added.
  bool verdict_is_added = false;
  bool margin_is_added = false;
};

using PairMap = std::map<ClassPair, PairFacts>;

/// From the certificate's claims alone, or from the added ones too.
PairMap pairs_of(const Contents& contents, bool with_added);
/// Whether a claim about two sets is about one of those pairs.
bool is_about_classes(const Contents& contents, const nlohmann::json& claim);
/// “a” and “b”, or “a” and the rest.
std::string pair_name(const Contents& contents, const ClassPair& pair);

/// Two sets of points, as a certificate writes them, and a hyperplane that is positive on the
/// first.
struct ShownPair {
  nlohmann::json first;
  nlohmann::json second;
  Unit hyperplane;
  /// The claim, if the sets overlap and the hyperplane gets some points wrong.
  const nlohmann::json* errors = nullptr;
};

/// Those of the latest DCHD of the points, or else the classes.
std::vector<Rows> parts_shown(const Contents& contents);
/// The largest pairs of parts, or else the first pairs that the claims give a hyperplane.
std::vector<ShownPair> shown_pairs(const Contents& contents, std::size_t most = 6);
/// A claim of the certificate, or an added one, on the margin of the two sets; or null.
const nlohmann::json* margin_of(const Contents& contents, const ShownPair& pair);

/// On small data: settles the pairs of classes that the certificate leaves open, finds the margins
/// that it lacks, and has the checker verify those claims.
void add_open_pairs(Contents& contents, const Budget& budget);

}  // namespace hullproof
