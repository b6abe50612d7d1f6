// Turns a file's steps into layers by running them on symbols. Each element of a tensor is an exact
// affine function of the latest layer's outputs, so the steps up to a rectifier fold into one
// layer.
#pragma once

#include <functional>
#include <optional>

#include "hullproof/formats/stored_network.hpp"
#include "hullproof/formats/tensor_shape.hpp"

namespace hullproof {

struct Tensor {
  Shape shape;
  std::vector<Unit> elements;
  /// The number of layers behind it; nothing for a constant.
  std::optional<std::size_t> depth;
  /// As in LayerArithmetic, for the steps since that layer. Only a trace of sizes keeps them.
  std::size_t roundings = 0;
  Rational gain = 1;
  std::size_t sums = 0;
};

Tensor constant_tensor(Shape shape, Vector values);

/// Every step throws InputError for what is not part of a dense network.
class Tracer {
 public:
  /// With `sizes`, every constant counts by its magnitude and nothing is subtracted.
  explicit Tracer(bool sizes) : sizes_(sizes) {}

  Tensor input(const Shape& shape);
  Tensor select(const Tensor& tensor, const Selection& selection);
  Tensor concatenate(const std::vector<const Tensor*>& parts, std::int64_t axis);
  Tensor negate(const Tensor& tensor);
  Tensor add(const Tensor& left, const Tensor& right);
  Tensor multiply(const Tensor& left, const Tensor& right);
  Tensor divide(const Tensor& left, const Tensor& right);
  /// NumPy's matmul.
  Tensor matrix_product(const Tensor& left, const Tensor& right);
  /// Rectifiers at one depth, as on both signs of a value, share a layer.
  Tensor rectify(const Tensor& tensor, const Rational& slope);

  /// Whether a constant has made a value of the network larger by broadcasting.
  bool has_widened() const { return widened_; }
  /// The layers that give `output`, without LayerArithmetic::sizes.
  FloatProgram finish(const Tensor& output);

 private:
  /// A tensor without elements yet, that comes from these operands.
  static Tensor joined(const Shape& shape, const std::vector<const Tensor*>& operands);
  static Unit sum(const std::vector<Unit>& units);
  /// The element, once it is counted towards the limits.
  Unit counted(Unit element);
  void push(Tensor& tensor, Unit element);
  Unit operand(const Unit& element) const;
  Unit product(const Unit& left, const Unit& right) const;
  Tensor elementwise(const Tensor& left, const Tensor& right,
                     const std::function<Unit(const Unit&, const Unit&)>& combine);
  void record_step(Tensor& result, const Tensor& left, const Tensor& right,
                   std::size_t additions) const;
  std::size_t width_at(std::size_t depth) const;

  bool sizes_;
  bool widened_ = false;
  std::size_t inputs_ = 0;
  std::size_t work_ = 0;
  FloatProgram program_;
};

/// Runs `steps`, which gives the network's output, and runs it again for the sizes if needed.
StoredNetwork trace_network(const std::function<Tensor(Tracer&)>& steps, Reading reading);

}  // namespace hullproof
