#include "windows.hpp"

namespace hullproof_check {

std::size_t Windows::read_windows(const Object& fields, std::size_t source_width) {
  // On the grid each member's coefficient is below 2^32, so that all add up to less than 2^60.
  constexpr std::size_t most_members = std::size_t{1} << 28;
  members = fields.list("members", source_width);
  require(members.size() <= most_members, "there are more than ", most_members, " members");
  for (const std::uint32_t size : fields.list("sizes", members.size() + 1)) {
    starts.push_back(starts.back() + size);
    require(size > 0 && starts.back() <= members.size(), "the sizes do not fit the members");
  }
  require(starts.back() == members.size(), "the sizes do not fit the members");
  const std::size_t count = starts.size() - 1;
  require(1 <= count && count <= max_width, "there are not 1 to ", max_width, " windows");
  return count;
}

std::uint32_t Windows::window_of(std::size_t member) const {
  return std::ranges::upper_bound(starts, member) - starts.begin() - 1;
}

}  // namespace hullproof_check
