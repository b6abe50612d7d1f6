// Tables in which a row stands for several observations, or for none. Whether estimates diverge
// depends only on which observations occur, so a row gives one point for each outcome that it has.
#pragma once

#include "hullproof/io/points/records.hpp"

namespace hullproof {

/// Each has a number for each row, or is not given.
struct RowCounts {
  std::optional<Vector> weights = {};
  /// These two replace the labels, by the classes "success" and "failure".
  std::optional<Vector> successes = {};
  std::optional<Vector> failures = {};
};

/// The points that occur, each with the line of its row. `place` names a row, counted from 0, in a
/// message. Throws InputError.
Points observed(const Points& rows, const RowCounts& counts,
                const std::function<std::string(std::size_t)>& place);

/// The same for a file's points, among whose coordinates the columns of counts still are.
Points observed_in(const InputFile& file, const Points& rows, const Columns& columns,
                   const Request& request);

}  // namespace hullproof
