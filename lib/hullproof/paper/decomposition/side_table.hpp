#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace hullproof {

/// Separator::sides of the separators so far, as bits, so that one for two parts is quick to find.
class SideTable {
 public:
  explicit SideTable(std::size_t parts) : above_(parts), below_(parts) {}

  void add(std::span<const std::int8_t> sides) {
    for (std::size_t k = 0; k < sides.size(); ++k) {
      above_[k].resize(count_ / 64 + 1);
      below_[k].resize(count_ / 64 + 1);
      if (sides[k] != 0)
        (sides[k] > 0 ? above_ : below_)[k].back() |= std::uint64_t{1} << count_ % 64;
    }
    ++count_;
  }

  /// The first separator that has the two parts on opposite sides.
  std::optional<std::uint32_t> between(std::size_t i, std::size_t j) const {
    for (std::size_t word = 0; word < above_[i].size(); ++word) {
      const std::uint64_t both =
          (above_[i][word] & below_[j][word]) | (below_[i][word] & above_[j][word]);
      if (both != 0) return 64 * word + std::countr_zero(both);
    }
    return std::nullopt;
  }

 private:
  std::size_t count_ = 0;
  /// For each part, a bit a separator.
  std::vector<std::vector<std::uint64_t>> above_;
  std::vector<std::vector<std::uint64_t>> below_;
};

}  // namespace hullproof
