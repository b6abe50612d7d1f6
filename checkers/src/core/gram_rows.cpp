#include "gram_rows.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// A map or its transpose, as the weights that lead from each index.
class Links {
 public:
  struct Link {
    std::uint32_t target;
    std::uint32_t place;
  };

  Links(const LinearMap& given, bool transposed)
      : map(given),
        targets(transposed ? map.columns() : map.rows()),
        starts_((transposed ? map.rows() : map.columns()) + 2) {
    const double count = map.convolution() ? 1.0 * map.rows() * map.stored(0) : map.places();
    require_room(count / 8 + map.places(), map.weights().bits());
    spend(16 * (count + map.rows() + map.columns()));
    const auto for_links = [&](const auto& visit) {
      for (std::size_t i = 0; i < map.rows(); ++i) {
        map.for_row(i, [&](std::size_t j, std::size_t place) {
          transposed ? visit(i, j, place) : visit(j, i, place);
        });
      }
    };
    for_links([&](std::size_t source, std::size_t, std::size_t) { ++starts_[source + 2]; });
    longest = std::ranges::max(starts_);
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    links_.resize(starts_.back());
    for_links([&](std::size_t source, std::uint32_t target, std::uint32_t place) {
      links_[starts_[source + 1]++] = {target, place};
    });
  }

  std::span<const Link> from(std::size_t source) const {
    return std::span(links_).subspan(starts_[source], starts_[source + 1] - starts_[source]);
  }

  const LinearMap& map;
  std::size_t targets;
  std::size_t longest = 0;

 private:
  std::vector<std::size_t> starts_;
  std::vector<Link> links_;
};

/// AᵀA, or AAᵀ, as the steps that take a unit vector to its row.
struct GramSteps {
  GramSteps(MapProduct maps, bool on_rows) {
    if (on_rows) std::ranges::reverse(maps);
    for (const LinearMap* map : maps) steps.emplace_back(*map, on_rows);
    std::ranges::reverse(maps);
    for (const LinearMap* map : maps) steps.emplace_back(*map, !on_rows);
    for (const Links& step : steps) {
      bits += step.map.weights().bits() + std::bit_width(step.longest);
      unit = times(unit, fraction(1, step.map.weights().denominator()));
    }
  }
  std::size_t size() const { return steps.back().targets; }

  std::vector<Links> steps;
  /// No sum of the magnitudes in a vector on the way has more.
  std::size_t bits = 1;
  /// The value of an entry of 1.
  Rational unit = 1;
};

const Integer& as_integer(const Integer& value) { return value; }
Integer as_integer(Int128 value) { return from_machine(value); }

template <class Sum>
class GramRow {
 public:
  explicit GramRow(const GramSteps& gram) : gram_(gram) {
    for (const Links& step : gram.steps) {
      spend(dot_steps(32.0 * (step.targets + step.map.places()), step.map.weights().bits(), 1));
      require_room(1.0 * gram.steps.size() * step.targets, gram.bits);
      Stage& stage = stages_.emplace_back();
      stage.sums.resize(step.targets);
      stage.is_reached.resize(step.targets);
      for (std::size_t k = 0; k < step.map.places(); ++k) {
        if constexpr (std::is_same_v<Sum, Integer>) {
          stage.weights.push_back(step.map.numerator(k));
        } else {
          stage.weights.push_back(to_machine(step.map.numerator(k)));
        }
      }
    }
  }

  void move_to(std::size_t row) {
    for (Stage& stage : stages_) stage.clear();
    spread(0, row, 1);
    for (std::size_t s = 1; s < stages_.size(); ++s) {
      double links = 0;
      for (const std::uint32_t j : stages_[s - 1].reached)
        links += 4.0 + gram_.steps[s].from(j).size();
      const bool is_long = std::is_same_v<Sum, Integer>;
      spend(dot_steps(links, is_long ? gram_.bits : 1, gram_.steps[s].map.weights().bits()));
      for (const std::uint32_t j : stages_[s - 1].reached) spread(s, j, stages_[s - 1].sums[j]);
    }
  }

  /// The other entries are 0.
  const Indices& reached() const { return stages_.back().reached; }
  Integer numerator(std::size_t column) const { return as_integer(stages_.back().sums[column]); }
  Integer sum_of_magnitudes() const {
    Sum total = 0;
    for (const std::uint32_t j : reached()) {
      const Sum& entry = stages_.back().sums[j];
      entry < 0 ? total -= entry : total += entry;
    }
    return as_integer(total);
  }

 private:
  struct Stage {
    std::vector<Sum> weights;
    std::vector<Sum> sums;
    std::vector<std::uint16_t> is_reached;
    Indices reached;

    void clear() {
      for (const std::uint32_t j : reached) sums[j] = is_reached[j] = 0;
      reached.clear();
    }
  };

  void spread(std::size_t s, std::size_t source, const Sum& value) {
    if (value == 0) return;
    Stage& stage = stages_[s];
    for (const auto& [target, place] : gram_.steps[s].from(source)) {
      stage.sums[target] += value * stage.weights[place];
      if (std::exchange(stage.is_reached[target], 1) == 0) stage.reached.push_back(target);
    }
  }

  const GramSteps& gram_;
  std::vector<Stage> stages_;
};

/// Calls test(row, i) with each row i of the matrix. The rows are cut into a few runs, and each run
/// has a test of its own from make_test().
template <class MakeTest>
void for_gram_rows(const GramSteps& gram, const MakeTest& make_test) {
  for_blocks(gram.size(), gram.size() / 4 + 256, [&](std::size_t first, std::size_t end) {
    auto test = make_test();
    const auto run = [&](auto row) {
      for (std::size_t i = first; i < end; ++i) {
        row.move_to(i);
        test(row, i);
      }
    };
    gram.bits < 127 ? run(GramRow<Int128>(gram)) : run(GramRow<Integer>(gram));
  });
}

}  // namespace

bool is_on_rows(const MapProduct& maps) { return maps.back()->rows() < maps.front()->columns(); }

void require_gram_beyond(const MapProduct& maps, int sign, const Rational& level,
                         const LinearMap& l) {
  const GramSteps gram(maps, sign < 0 && is_on_rows(maps));
  const GramSteps square({&l}, false);
  // Both matrices in multiples of one unit.
  const Integer& own = square.unit.get_den();
  const Integer& other = gram.unit.get_den();
  const Rational unit = times(gram.unit, square.unit);
  for_gram_rows(gram, [&] {
    return [&, taken = GramRow<Integer>(square)](const auto& row, std::size_t i) mutable {
      taken.move_to(i);
      spend(dot_steps(16.0 * (taken.reached().size() + 1), gram.bits + bits_of(other),
                      square.bits + bits_of(own)));
      const auto entry = [&](std::size_t j) -> Integer {
        return sign * own * row.numerator(j) - other * taken.numerator(j);
      };
      Integer beside = own * row.sum_of_magnitudes() - abs(entry(i));
      for (const std::uint32_t j : taken.reached())
        beside += abs(entry(j)) - own * abs(row.numerator(j));
      require_that(times(unit, Integer(entry(i) - beside)), Is::at_least, sign * level, "row ", i,
                   " of the Gram matrix, its diagonal entry less the rest, and factor");
    };
  });
}

}  // namespace hullproof_check
