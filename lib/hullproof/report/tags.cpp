#include "hullproof/report/tags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "hullproof/report/lettering.hpp"

namespace hullproof {
namespace {

constexpr int nearest_circle = 14;

/// A rectangle, by its middle and half of each side.
struct TakenRoom {
  double x;
  double y;
  double across;
  double up;

  bool meets(const TakenRoom& other) const {
    return std::abs(x - other.x) < across + other.across && std::abs(y - other.y) < up + other.up;
  }
};

/// Tries twelve directions on ever wider circles, from straight up.
std::optional<TakenRoom> room_for(const Tag& tag, const std::vector<TakenRoom>& taken,
                                  double side) {
  for (int radius = nearest_circle; radius < side; radius += 6) {
    for (int hour = 0; hour < 12; ++hour) {
      const double angle = hour * std::numbers::pi / 6;
      const TakenRoom room{tag.x + radius * std::sin(angle), tag.y - radius * std::cos(angle),
                           text_width(tag.text) / 2 + 1, figure_line / 2};
      const bool is_inside = std::abs(room.x - side / 2) + room.across < side / 2 &&
                             std::abs(room.y - side / 2) + room.up < side / 2;
      if (is_inside &&
          std::ranges::none_of(taken, [&](const auto& own) { return own.meets(room); }))
        return room;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string tags_svg(const std::vector<Tag>& tags, double side) {
  std::vector<TakenRoom> taken;
  taken.reserve(2 * tags.size());
  for (const Tag& tag : tags) taken.push_back({tag.x, tag.y, 3, 3});
  std::string lines;
  std::string texts;
  for (const Tag& tag : tags) {
    const std::optional<TakenRoom> room = room_for(tag, taken, side);
    if (!room) continue;
    taken.push_back(*room);
    texts += svg_text(
        {tag.text}, room->x, room->y + 4.5,
        R"(class="tag" text-anchor="middle" stroke="#fff" stroke-width="3" paint-order="stroke")");
    if (std::hypot(tag.x - room->x, tag.y - room->y) < nearest_circle + 1) continue;
    // The line stops where it meets the letters.
    const double covered = std::min(room->across / std::abs(tag.x - room->x),
                                    (room->up - 2) / std::abs(tag.y - room->y));
    lines += fmt::format(
        R"(<path stroke="currentColor" stroke-width=".6" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)",
        tag.x, tag.y, std::lerp(room->x, tag.x, covered), std::lerp(room->y, tag.y, covered));
  }
  return lines + texts;
}

}  // namespace hullproof
