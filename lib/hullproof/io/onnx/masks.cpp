// A row's *anchor* is its score with the highest bias, and a score's *gap* is how far its bias is
// below that. With n scores, none above m in magnitude once the gaps are taken off:
// - raising a score to 100 below the anchor moves no result by more than n · e⁻¹⁰⁰;
// - scores with a gap above G have at most n · e^(−G/2) + 4m/G together, and can count as −∞.
#include "hullproof/io/onnx/masks.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof::tracing {
namespace {

constexpr int mask_depth = 100;
constexpr int least_mask = 1000;
/// Past this gap, the weights of `raised` would leave the range of a search's floats.
constexpr double endless_gap = 0x1p100;
constexpr double mask_doubt = 0x1p-96;

struct MaskedScores {
  std::vector<std::size_t> places;
  std::vector<std::size_t> anchors;
  std::vector<Number> gaps;
};

/// The gaps stand only before a rectifier, which is off unless the scores are as large as they.
Tensor raised(Tracer& tracer, const Tensor& scores, const MaskedScores& masked) {
  const Shape shape = {masked.places.size()};
  const Rational size =
      power_of_two(binary_exponent(std::ranges::max(masked.gaps, {}, &Number::value).value));
  const Tensor floors =
      tracer.shift(tracer.select({&scores}, {shape, masked.anchors}), -mask_depth);
  const Tensor lowered = tracer.subtract(tracer.select({&scores}, {shape, masked.places}),
                                         constant_tensor(shape, float_type, masked.gaps));
  const Tensor excess = tracer.relu(tracer.scale(tracer.subtract(lowered, floors), 1 / size));
  const Tensor held = tracer.add(floors, tracer.scale(excess, size));
  Selection all = broadcast_to(scores.shape, scores.shape);
  for (std::size_t j = 0; j < shape[0]; ++j) all.sources[masked.places[j]] = all.sources.size() + j;
  return tracer.select({&scores, &held}, all);
}

}  // namespace

TamedScores without_huge_masks(Tracer& tracer, const Tensor& tensor, const Groups& rows) {
  const auto* sum = tensor.constant ? nullptr : tracer.program()[tensor.node].as<Affine>();
  if (tracer.spelling.for_floats || sum == nullptr || std::ranges::min(sum->bias) > -least_mask)
    return {tensor};
  const Vector& bias = sum->bias;
  std::vector<Number> offsets(bias.size());
  std::vector<bool> endless = tensor.masked ? *tensor.masked : std::vector<bool>(bias.size());
  MaskedScores masked;
  for (const std::vector<std::size_t>& row : rows) {
    const std::size_t anchor =
        std::ranges::max(row, {}, [&](std::size_t k) -> const Rational& { return bias[k]; });
    for (const std::size_t k : row) {
      // A Softmax ignores what all its scores have in common.
      if (bias[anchor] < -least_mask) offsets[k].value = -bias[anchor];
      const Rational gap = bias[anchor] - bias[k];
      if (gap < least_mask) continue;
      offsets[k].value += gap;
      endless[k] = gap > endless_gap;
      if (endless[k]) continue;
      masked.places.push_back(k);
      masked.anchors.push_back(anchor);
      masked.gaps.push_back({gap});
    }
  }
  const Tensor plain = tracer.add({tensor.shape, tensor.type, nullptr, tensor.node},
                                  constant_tensor(tensor.shape, float_type, offsets));
  TamedScores tamed{masked.places.empty() ? plain : raised(tracer, plain, masked)};
  tamed.scores.masked = std::make_shared<const std::vector<bool>>(std::move(endless));
  tamed.error = tracer.multiply(plain, constant_tensor({}, float_type, {{0, 0, mask_doubt}}));
  return tamed;
}

}  // namespace hullproof::tracing
