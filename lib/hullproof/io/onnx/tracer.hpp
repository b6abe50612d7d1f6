// Turns the steps of a file into nodes of a graph, one or a few a step. A step on constants alone
// is computed at once. Every function throws InputError for what it cannot compute.
#pragma once

#include "hullproof/io/onnx/tensor.hpp"
#include "hullproof/model/folding.hpp"

namespace hullproof::tracing {

enum class Extreme { largest = 1, least = -1 };

/// How a model's steps are spelled.
struct Spelling {
  /// The significant bits to which an irrational constant is listed.
  std::size_t bits = 96;
  /// Each rounding of a run gets a node, and no steps are fused.
  bool for_floats = false;
  /// As in ModelReading.
  std::optional<std::size_t> ulps = {};
};

/// How a float run computes a step.
enum class Rounding {
  each_operation,
  /// It compares or chooses values, or counts.
  none,
  /// By formulas whose error no standard bounds.
  approximate,
};

class Tracer {
 public:
  Tracer(std::size_t inputs, const Spelling& how) : spelling(how), program_(inputs) {}

  const Spelling spelling;

  /// Names the nodes from here on. Those up to the next call are at most one layer.
  void start_step(std::string name);
  /// Says that runtimes compute the present step by formulas of their own.
  void leave_formula_open() { formula_is_open_ = true; }
  /// For the nodes from here on, until the next step.
  void set_rounding(Rounding rounding);
  /// What a run gives for a result of the present step. After an approximate one that has the
  /// tolerance added.
  Tensor as_run(const Tensor& result);
  /// Makes the result the step's layer, in the place of its last nonlinear node.
  Tensor as_layer(const Tensor& result);
  /// Counts a constant towards the limit on a model's size.
  void count(const Tensor& tensor);

  /// Positions run through the parts one after another.
  Tensor select(const std::vector<const Tensor*>& parts, const Selection& selection);
  /// A step that rounds, and is the identity in real arithmetic.
  Tensor round(const Tensor& tensor);
  Tensor negate(const Tensor& tensor);
  Tensor scale(const Tensor& tensor, const Rational& factor);
  Tensor shift(const Tensor& tensor, const Rational& offset);
  /// These four broadcast.
  Tensor add(const Tensor& left, const Tensor& right);
  Tensor subtract(const Tensor& left, const Tensor& right) { return add(left, negate(right)); }
  Tensor multiply(const Tensor& left, const Tensor& right);
  Tensor divide(const Tensor& left, const Tensor& right);
  /// NumPy's matmul. With `transposed`, it takes the transpose of the matrix `right`.
  Tensor matrix_product(const Tensor& left, const Tensor& right, bool transposed = false);
  /// The map's weights are elements of the constant `weights`.
  Tensor product(const LinearMap& map, const Tensor& weights, const Tensor& tensor, Shape shape);
  Tensor sums(const Tensor& tensor, const Groups& groups, const Shape& shape);
  /// Each result is a sum of products. Its group lists a position in `left` and one in `right` for
  /// each of them.
  Tensor contract(const Tensor& left, const Tensor& right, const Groups& pairs, const Shape& shape);

  Tensor curve(Curve::Function function, const Tensor& tensor);
  Tensor staircase(Staircase::Function function, const Tensor& tensor);

  Tensor relu(const Tensor& tensor) { return rectify(tensor, scalar_tensor(0, int64_type)); }
  Tensor magnitude(const Tensor& tensor) { return rectify(tensor, scalar_tensor(-1, int64_type)); }
  /// t for t ≥ 0 and slope · t below; `slopes` is a constant that broadcasts to the tensor.
  Tensor rectify(const Tensor& tensor, const Tensor& slopes);
  /// Element by element. It broadcasts.
  Tensor extreme(Extreme side, const std::vector<Tensor>& tensors);
  Tensor extremes(Extreme side, const Tensor& tensor, const Groups& windows, const Shape& shape);
  /// With the values at each group's places in order. The groups are equally long, and cover it.
  Tensor sorted(Extreme first, const Tensor& tensor, const Groups& groups);

  const Graph& program() const { return program_; }
  const std::vector<NonlinearStep>& steps() const { return steps_; }
  /// At least 1.
  std::size_t products() const { return products_; }
  bool is_approximate() const { return rounding_ == Rounding::approximate; }

  /// A Softmax over the last axis.
  struct Distribution {
    std::size_t length;
    Tensor scores;
  };
  /// By the node of the result.
  std::map<std::size_t, Distribution> distributions;
  /// The one that the tensor is, unless the spelling is for floats.
  const Distribution* distribution_of(const Tensor& tensor) const;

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
  /// The same for a node that is a step of its own.
  Tensor enclosed(hullproof::Operation operation, const Tensor& source, const Shape& shape);
  Tensor multiply_values(const Tensor& left, const Tensor& right);
  Tensor contract_values(const Tensor& left, const Tensor& right, const Groups& pairs,
                         const Shape& shape);
  /// The product in one nonlinear node, if `gate` is a function of `tensor` that allows it.
  std::optional<Tensor> gated(const Tensor& tensor, const Tensor& gate);
  /// The sign of a line of a sign in one step, if it has two levels.
  std::optional<Tensor> sign_of_sign(const Tensor& tensor);
  /// Of the groups, each of whose values is multiplied by the side's sign already.
  Tensor extremes_of_signed(Extreme side, const Tensor& tensor, const Groups& windows,
                            const Shape& shape);
  Tensor extreme_with(Extreme side, const Tensor& bound, const Tensor& tensor);
  /// Records the nodes from `first` on as a NonlinearStep. Two in a row that `join` are one.
  void end_step(std::size_t first, const Tensor& source, const std::optional<Rational>& slope,
                bool join = true);
  void spend(std::size_t words);
  void count_values(std::size_t width);

  Graph program_;
  std::vector<NonlinearStep> steps_;
  std::string name_;
  bool in_step_ = false;
  /// The first of `steps_` that the present step of the file has made.
  std::size_t first_step_ = 0;
  bool formula_is_open_ = false;
  Rounding rounding_ = Rounding::each_operation;
  /// The latest node that is a product without a bias.
  std::size_t open_product_ = 0;
  /// The nonlinear nodes behind each node.
  std::vector<std::size_t> depths_ = {0};
  std::size_t words_ = 0;
  std::size_t values_ = 0;
  std::size_t products_ = 1;
};

}  // namespace hullproof::tracing
