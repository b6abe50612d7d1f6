// The cascades have thousands of units with a few weights each. Here their values are 128-bit
// integers, once a bound on every partial sum has shown that none can overflow.
#include <algorithm>

#include "resources.hpp"
#include "stage.hpp"

namespace hullproof_check {
namespace {

/// An affine stage. A place is a position among the values of all stages.
struct NarrowSums {
  std::vector<Int128> offsets;
  std::vector<std::size_t> ends;
  std::vector<std::uint32_t> places;
  std::vector<std::int64_t> weights;
  /// Whether all that it reads fits into 64 bits.
  bool reads_words = true;

  template <class Value>
  void apply(const Indices& units, const Int128* values, Int128* own) const {
    for (std::size_t k = 0, term = 0; k < units.size(); ++k) {
      Int128 sum = offsets[k];
      for (; term < ends[k]; ++term)
        sum += Int128{weights[term]} * static_cast<Value>(values[places[term]]);
      own[units[k]] = sum;
    }
  }
};

class NarrowProgram {
 public:
  NarrowProgram(const std::vector<Stage>& stages, std::size_t from)
      : stages_(stages), from_(from), sums_(stages.size()) {
    for (const Stage& stage : stages) starts_.push_back(starts_.back() + stage.node->width);
  }

  std::size_t width() const { return starts_.back(); }

  /// False if a value might overflow.
  bool prepare(std::size_t input_bits) {
    bounds_ = {Integer(1) << input_bits};
    for (std::size_t k = 1; k < stages_.size() && bits_of(bounds_.back()) < 126; ++k) {
      const std::optional<std::size_t>& source = stages_[k].node->rectifies;
      const std::optional<Integer> bound = source ? bounds_[*source - from_] : prepare_sums(k);
      if (!bound) return false;
      bounds_.push_back(*bound);
    }
    return bits_of(bounds_.back()) < 126;
  }

  /// A unit that is not evaluated keeps its 0 in `values`.
  Entries run(const Entries& input, std::vector<Int128>& values) const {
    std::fill_n(values.begin(), starts_[1], 0);
    for (const auto& [column, value] : input) values[column] = to_machine(value);
    for (std::size_t k = 1; k < stages_.size(); ++k) {
      const Stage& stage = stages_[k];
      Int128* own = &values[starts_[k]];
      if (stage.node->rectifies) {
        const Int128* source = &values[starts_[*stage.node->rectifies - from_]];
        // The mask is all ones unless the value is negative.
        for (const std::uint32_t unit : stage.units)
          own[unit] = source[unit] & ~(source[unit] >> 127);
      } else if (sums_[k].reads_words) {
        sums_[k].apply<std::int64_t>(stage.units, values.data(), own);
      } else {
        sums_[k].apply<Int128>(stage.units, values.data(), own);
      }
    }
    Entries output;
    for (const std::uint32_t unit : stages_.back().units) {
      const Int128 value = values[starts_[stages_.size() - 1] + unit];
      if (value != 0) output.emplace_back(unit, from_machine(value));
    }
    return output;
  }

 private:
  /// A bound on the magnitudes of the stage's partial sums; nothing if a weight is too long.
  std::optional<Integer> prepare_sums(std::size_t index) {
    const Stage& stage = stages_[index];
    NarrowSums& sums = sums_[index];
    Integer largest = 0;
    for (std::size_t k = 0; k < stage.units.size(); ++k) {
      Integer size = abs(stage.offsets[k]);
      for (std::size_t m = 0; m < stage.scales.size(); ++m) {
        const auto& [node, map] = stage.node->operands[m];
        sums.reads_words = sums.reads_words && bits_of(bounds_[node - from_]) < 64;
        for (auto& [column, weight] : map->entries(stage.units[k])) {
          weight *= stage.scales[m];
          if (bits_of(weight) >= 64) return std::nullopt;
          size += abs(weight) * bounds_[node - from_];
          sums.places.push_back(starts_[node - from_] + column);
          sums.weights.push_back(weight.get_si());
        }
      }
      if (bits_of(size) >= 126) return std::nullopt;
      largest = std::max(largest, size);
      sums.offsets.push_back(to_machine(stage.offsets[k]));
      sums.ends.push_back(sums.places.size());
    }
    return largest;
  }

  const std::vector<Stage>& stages_;
  std::size_t from_;
  std::vector<std::size_t> starts_ = {0};
  std::vector<Integer> bounds_;
  std::vector<NarrowSums> sums_;
};

bool has_short_units(const std::vector<Stage>& stages, std::size_t width) {
  std::size_t units = 0;
  std::size_t products = 0;
  for (const Stage& stage : stages) {
    for (const Operand& operand : stage.node->operands) {
      if (&stage == stages.data()) break;
      if (operand.map->convolution()) return false;
      units += stage.units.size();
      for (const std::uint32_t unit : stage.units) products += operand.map->stored(unit);
    }
  }
  return products + width < std::min<std::size_t>(128 * units, 1 << 24);
}

}  // namespace

std::optional<std::vector<Entries>> evaluate_narrow(const std::vector<Stage>& stages,
                                                    std::size_t from, const Matrix& inputs,
                                                    const Indices& rows) {
  NarrowProgram program(stages, from);
  // Preparing a weight takes as long as using it some dozens of times.
  if (rows.size() < 32 || !has_short_units(stages, program.width()) ||
      !program.prepare(inputs.bits())) {
    return std::nullopt;
  }
  std::vector<Entries> result(rows.size());
  for_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<Int128> values(program.width());
    for (std::size_t i = begin; i < end; ++i)
      result[i] = program.run(inputs.entries(rows[i]), values);
  });
  return result;
}

}  // namespace hullproof_check
