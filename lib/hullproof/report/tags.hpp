// Short names written into a plot, for more classes than colours can tell apart.
#pragma once

#include <string>
#include <vector>

namespace hullproof {

struct Tag {
  /// The pixel that it names.
  double x;
  double y;
  /// Plain text.
  std::string text;
};

/// Each text as near to its pixel as the others allow, within a square frame. A line leads to the
/// pixel from a text that had to move away.
std::string tags_svg(const std::vector<Tag>& tags, double side);

}  // namespace hullproof
