// Turns the steps of a file into nodes of a graph, one or a few a step. A step on constants alone
// is computed at once. Every function throws InputError for what is not piecewise linear.
#pragma once

#include "hullproof/io/onnx/tensor.hpp"
#include "hullproof/model/folding.hpp"

namespace hullproof::tracing {

/// For each result of a pool or a reduction, the positions that it reads.
using Groups = std::vector<std::vector<std::size_t>>;
enum class Extreme { largest = 1, least = -1 };

class Tracer {
 public:
  explicit Tracer(std::size_t inputs) : program_(inputs) {}

  /// Names the nodes from here on. Those up to the next call are at most one NonlinearStep.
  void start_step(std::string name);
  /// Says that runtimes compute the present step by formulas of their own.
  void leave_formula_open() { formula_is_open_ = true; }
  /// Counts a constant towards the limit on a model's size.
  void count(const Tensor& tensor);

  /// Positions run through the parts one after another.
  Tensor select(const std::vector<const Tensor*>& parts, const Selection& selection);
  /// A step that rounds, and is the identity in real arithmetic.
  Tensor round(const Tensor& tensor);
  Tensor negate(const Tensor& tensor);
  /// These three broadcast.
  Tensor add(const Tensor& left, const Tensor& right);
  Tensor multiply(const Tensor& left, const Tensor& right);
  Tensor divide(const Tensor& left, const Tensor& right);
  /// NumPy's matmul. With `transposed`, it takes the transpose of the matrix `right`.
  Tensor matrix_product(const Tensor& left, const Tensor& right, bool transposed = false);
  /// The map's weights are elements of the constant `weights`.
  Tensor product(const LinearMap& map, const Tensor& weights, const Tensor& tensor, Shape shape);

  /// t for t ≥ 0 and slope · t below; `slopes` is a constant that broadcasts to the tensor.
  Tensor rectify(const Tensor& tensor, const Tensor& slopes);
  /// Element by element. It broadcasts.
  Tensor extreme(Extreme side, const std::vector<Tensor>& tensors);
  Tensor extremes(Extreme side, const Tensor& tensor, const Groups& windows, const Shape& shape);

  const Graph& program() const { return program_; }
  const std::vector<NonlinearStep>& steps() const { return steps_; }
  /// At least 1.
  std::size_t products() const { return products_; }

 private:
  struct Part {
    Tensor tensor;
    LinearMap map;
  };

  /// What a node knows beyond its weights, as in Affine.
  struct Arithmetic {
    std::size_t roundings = 0;
    Affine::Formula formula = Affine::Formula::in_order;
    double doubt = 0;

    /// For a product with elements of this constant, of which a row has at most `terms`.
    static Arithmetic of_weights(const Tensor& weights, std::size_t terms, Affine::Formula formula);
  };

  /// The sum of the parts' products. Constant parts make the bias, and add their own roundings.
  Tensor affine(Shape shape, const std::vector<Part>& parts, Arithmetic how);
  Tensor append(Shape shape, int type, std::vector<Operand> operands, Vector bias,
                const Arithmetic& how);
  Tensor open_product(const LinearMap& map, const Arithmetic& how, const Tensor& tensor,
                      Shape shape);
  Tensor nonlinear(hullproof::Operation operation, const Tensor& source, Shape shape);
  /// Of the groups, each of whose values is multiplied by the side's sign already.
  Tensor extremes_of_signed(Extreme side, const Tensor& tensor, const Groups& windows,
                            const Shape& shape);
  Tensor extreme_with(Extreme side, const Tensor& bound, const Tensor& tensor);
  /// Records the nodes from `first` on as a step, or as more of the present one.
  void end_step(std::size_t first, const Tensor& source, const std::optional<Rational>& slope);
  void spend(std::size_t words);
  void count_values(std::size_t width);

  Graph program_;
  std::vector<NonlinearStep> steps_;
  std::string name_;
  bool in_step_ = false;
  bool formula_is_open_ = false;
  /// The latest node that is a product without a bias.
  std::size_t open_product_ = 0;
  /// The nonlinear nodes behind each node.
  std::vector<std::size_t> depths_ = {0};
  std::size_t words_ = 0;
  std::size_t values_ = 0;
  std::size_t products_ = 1;
};

}  // namespace hullproof::tracing
