// The checker's rule in floats, for a batch of linear forms: backwards to a lower bound, and then
// forwards from the input that attains it, which gives the bound's gradient in every choice.
#pragma once

#include "hullproof/engine/listing.hpp"

namespace hullproof {

/// For a region that has a shape: the point of its hull at which each form is least, and that
/// value. It returns the work.
template <class T>
std::size_t lowest_points(const FloatProblem& problem, const Batch<T>& forms,
                          std::vector<std::size_t>& points, T* levels);

template <class T>
class Sweep {
 public:
  explicit Sweep(const FloatProblem& problem);

  /// The caller writes so many forms into the result.
  Batch<T>& start(std::size_t node, std::size_t lanes = Batch<T>::group);
  /// Each form's lower bound. With doubles it includes the checker's charges.
  const T* pull_back(const Bounds& bounds, const Listing* listing = nullptr,
                     const Choices<T>* choices = nullptr);
  /// The charges of the last pull_back.
  const T* charges() const { return sums_[charge]; }
  /// Of a nonlinear node, in the last pull_back of floats with choices.
  const Lines<T>& lines(std::size_t node) const { return lines_[node]; }
  /// After a pull_back of one group of floats with choices: the value of each unit that had a
  /// coefficient, when every operation is replaced by its lines and the input is the minimiser.
  void push_forward(const Bounds& bounds);

  /// By node. At the input they are those that were bounded on the box.
  std::vector<Batch<T>> coefficients;
  std::vector<Batch<T>> values;
  /// By input: the gradient in its slope.
  Batch<T> input_gain;
  /// As in FloatMap.
  std::size_t work = 0;

 private:
  enum Sum : std::size_t { total, charge, norm, sums };

  void charge_roundings(const Bounds& bounds, std::size_t v);
  void pull_affine(const Bounds& bounds, std::size_t v);
  void pull_nonlinear(const Bounds& bounds, std::size_t v);
  void pull_shape();
  void push_input(const Bounds& bounds);
  void push_lines(std::size_t v);

  const FloatProblem& problem_;
  const Listing* listing_ = nullptr;
  const Choices<T>* choices_ = nullptr;
  std::size_t top_ = 0;
  Batch<T> sums_;
  /// By node. For the input: the share that went to the shape, and the shape's minimiser.
  std::vector<Lines<T>> lines_;
};

template <>
void Sweep<float>::push_forward(const Bounds& bounds);

}  // namespace hullproof
