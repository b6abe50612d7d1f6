// The checker's rule in floats, for a pack of linear forms at once: backwards to a lower bound, and
// then forwards from the input that attains it, which gives the bound's gradient in every choice.
#pragma once

#include "hullproof/regions/bounds.hpp"

namespace hullproof {

/// The values at which a proof makes choices of its own: units of rectifiers, and inputs where the
/// region has a shape. They are in increasing order.
struct Listing {
  std::vector<Place> places;
  /// For all values: the index in `places`, or −1.
  std::vector<std::int32_t> index;

  explicit Listing(const FloatProblem& problem) : index(problem.offset(problem.size()), -1) {}
  /// From the bytes of `places` in another process.
  Listing(const FloatProblem& problem, const nlohmann::json& bytes);
  /// Adds those values of a node that leave a choice, here and in the proof.
  void add(const FloatProblem& problem, const Bounds& bounds, std::size_t node, ProofSteps& steps);
};

/// By listed value. A subproblem may have split a unit: its `side` is then 1 or −1, and
/// −side · multiplier · t, which is not positive there, is added to the form.
template <class T>
struct Choices {
  std::vector<Pack<T>> slope, side, multiplier;
  /// Whether any lane may have a side.
  std::vector<std::uint8_t> is_split;

  /// Only so many of the listed values have choices; the others take the default.
  std::size_t size() const { return slope.size(); }
  void reset(std::size_t count) {
    for (std::size_t k = 0; k < is_split.size(); ++k) {
      if (is_split[k] != 0) side[k] = multiplier[k] = 0;
    }
    is_split.assign(count, 0);
    for (auto* all : {&slope, &side, &multiplier}) all->resize(count);
  }
};

/// As in docs/region-proofs.md.
constexpr int slope_steps = 64;
inline double default_slope(double chord) { return std::min(std::max(16 * chord - 7.5, 0.0), 1.0); }

template <class T>
class Sweep {
 public:
  explicit Sweep(const FloatProblem& problem);

  /// The caller writes the forms into the result.
  Packs<T>& start(std::size_t node);
  /// With doubles, the result includes the checker's charges.
  Pack<T> pull_back(const Bounds& bounds, const Listing* listing = nullptr,
                    const Choices<T>* choices = nullptr);
  /// After pull_back: the value of each unit that had a coefficient, when every rectifier is
  /// replaced by its line and the input is the minimiser.
  void push_forward(const Bounds& bounds);

  /// By node. At the input they are those that were bounded on the box.
  std::vector<Packs<T>> coefficients;
  std::vector<Packs<T>> values;
  /// The charges of the last pull_back.
  Pack<T> charge;
  /// By input: the gradient in its slope.
  std::vector<Pack<T>> input_gain;
  /// Products of packs so far.
  std::size_t work = 0;

 private:
  void pull_affine(const Bounds& bounds, std::size_t v, const Pack<T>& norm);
  void pull_rectifier(const Bounds& bounds, std::size_t v);
  void pull_input(const Bounds& bounds);
  void pull_shape();
  std::int32_t choice_at(std::size_t k) const {
    const std::int32_t index = listing_ == nullptr ? -1 : listing_->index[k];
    return index >= 0 && static_cast<std::size_t>(index) < choices_->size() ? index : -1;
  }

  const FloatProblem& problem_;
  const Listing* listing_ = nullptr;
  const Choices<T>* choices_ = nullptr;
  std::size_t top_ = 0;
  Pack<T> constant_;
  /// By rectifier: each unstable unit's line. For the input: the share that went to the shape, and
  /// the shape's minimiser.
  std::vector<std::vector<Pack<T>>> slopes_, intercepts_;
};

}  // namespace hullproof
