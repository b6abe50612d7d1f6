#include "hullproof/jobs/stretch_steps.hpp"

namespace hullproof {
namespace {

ChangeRatio::Measure measure_of(Norm norm) {
  return norm == Norm::max ? ChangeRatio::Measure::max : ChangeRatio::Measure::euclidean;
}

}  // namespace

RatioQuestion most_stretch_at(std::size_t node, Norm measure, const RatioGoal& goal) {
  return {{node, measure_of(measure), true}, goal};
}

RatioQuestion least_stretch_at(std::size_t node, Norm measure, std::size_t regions) {
  return {{node, measure_of(measure), false},
          {.collision_bits = 2e7, .wants_flat_pair = regions <= 20}};
}

void note_stretch(const ChangeRatio& ratio, PairFinding& finding, LocalStretch& stretch) {
  const auto squared = [&](const Rational& own) -> Rational {
    return ratio.measure == ChangeRatio::Measure::max ? own * own : own;
  };
  if (finding.proof && ratio.is_most) stretch.upper = squared(finding.proof->bound);
  if (finding.proof && !ratio.is_most) stretch.lower = squared(finding.proof->bound);
  if (finding.witness) finding.witness->ratio = squared(finding.witness->ratio);
  (ratio.is_most ? stretch.steepest : stretch.flattest) = std::exchange(finding.witness, {});
}

std::optional<bool> LocalStretch::injective() const {
  if (flattest && flattest->ratio == 0) return false;
  return lower > 0 ? std::optional(true) : std::nullopt;
}

void LocalStretch::join(const LocalStretch& other) {
  lower = std::min(lower, other.lower);
  upper = upper && other.upper ? std::optional(std::max(*upper, *other.upper)) : std::nullopt;
  if (other.flattest && (!flattest || other.flattest->ratio < flattest->ratio))
    flattest = other.flattest;
  if (other.reached() > reached()) steepest = other.steepest;
}

}  // namespace hullproof
