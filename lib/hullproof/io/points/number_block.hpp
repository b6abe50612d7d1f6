// From numbers of all scales to integers over one denominator, with no GMP number for a short one.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/precision.hpp"
#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// Throws InputError for a size past max_dimensions or max_numbers.
void require_size(std::size_t rows, std::size_t dimensions);

/// A run of numbers, whose short ones share a radix.
struct NumberBlock {
#pragma pack(push, 2)
  struct Entry {
    std::uint64_t magnitude;
    std::int16_t exponent : 15;
    std::uint16_t negative : 1;
  };
#pragma pack(pop)

  std::vector<Entry> entries;
  /// The numbers that are not short, with their positions, where `entries` has a zero.
  std::vector<std::pair<std::size_t, Rational>> long_numbers;

  void push(const ShortNumber& number) {
    entries.push_back(
        {number.magnitude, static_cast<std::int16_t>(number.exponent), number.negative});
  }
  /// Adds a typed number, with radix 10, or with radix 2 if it is rounded `as` a float. False if
  /// the text is no number; throws InputError for one that is too large.
  bool push_text(std::string_view text, char decimal_mark, std::optional<Precision> as);
  void truncate(std::size_t size);
};

inline unsigned text_radix(std::optional<Precision> as) { return as ? 2 : 10; }

/// Gives block k, in `scratch` if it has no other home. It is called twice for each block, from
/// any thread.
using BlockSource = std::function<const NumberBlock&(std::size_t k, NumberBlock& scratch)>;

/// The blocks' numbers in order, in the narrowest cells. Throws InputError past the limits.
Coordinates assemble(std::size_t dimensions, unsigned radix, std::size_t blocks,
                     const BlockSource& source);

}  // namespace hullproof
