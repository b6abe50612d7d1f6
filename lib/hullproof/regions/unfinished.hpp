// A search that has run out of time, with all that it needs to go on.
#pragma once

#include "hullproof/exact/json_values.hpp"
#include "hullproof/exact/precision.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/run/spool.hpp"

namespace hullproof {

struct Unfinished {
  /// As from question_of.
  std::uint32_t question = 0;
  /// Of the proof's tree, if every branch counted half of its parent.
  double share_proved = 0;
  /// The open branches and their bounds, as a message that only this release can read.
  Spooled state;
  /// The tokens of the closed subtrees, to which the state refers by position.
  std::vector<Spooled> subtrees;
};

std::uint32_t checksum_of(std::string_view bytes);
/// A checksum, by which a search tells its own question from another about the same graph.
std::uint32_t question_of(const Region& region, const std::vector<Case>& cases,
                          std::optional<Precision> precision);

/// For another process.
void to_json(Json& message, const Unfinished& search);
void from_json(const Json& message, Unfinished& search);

}  // namespace hullproof
