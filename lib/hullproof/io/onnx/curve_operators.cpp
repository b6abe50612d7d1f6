// Smooth functions of each element, and powers.
#include <map>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/node_facts.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using Function = Curve::Function;

/// The input of a node that runtimes approximate.
const Tensor& argument(Operation& op) {
  op.approximate();
  return op.input(0);
}

template <Function function>
Tensor plain_curve(Operation& op) {
  return op.tracer.curve(function, argument(op));
}

Tensor square_root(Operation& op) {
  return op.tracer.curve(Function::sqrt, op.varies(0) ? argument(op) : op.input(0));
}

Tensor tangent(Operation& op) {
  const Tensor sine = op.tracer.curve(Function::sin, argument(op));
  return op.tracer.divide(sine, op.tracer.curve(Function::cos, op.input(0)));
}

/// (eᵗ + sign · e⁻ᵗ) / 2
template <int sign>
Tensor hyperbolic(Operation& op) {
  Tracer& tracer = op.tracer;
  const Tensor rising = tracer.curve(Function::exp, argument(op));
  const Tensor falling = tracer.curve(Function::exp, tracer.negate(op.input(0)));
  return tracer.as_layer(
      tracer.scale(tracer.add(rising, tracer.scale(falling, sign)), fraction(1, 2)));
}

/// gamma · t above 0, and gamma · alpha · (eᵗ − 1) below.
Tensor exponential_unit(Operation& op, const Rational& alpha, const Rational& gamma) {
  Tracer& tracer = op.tracer;
  Tensor curved = tracer.scale(tracer.curve(Function::elu, argument(op)), gamma * alpha);
  if (alpha == 1) return curved;
  return tracer.as_layer(
      tracer.add(curved, tracer.scale(tracer.relu(op.input(0)), gamma * (1 - alpha))));
}

Tensor elu(Operation& op) { return exponential_unit(op, op.real("alpha", 1).at(0).value, 1); }

Tensor selu(Operation& op) {
  const bool is_early = op.context.opset < 6;
  return exponential_unit(
      op, op.real("alpha", is_early ? 1.6732F : 1.67326319217681884765625F).at(0).value,
      op.real("gamma", is_early ? 1.0507F : 1.05070102214813232421875F).at(0).value);
}

/// f(alpha · t) / alpha
Tensor stretched(Operation& op, Function function, const Rational& alpha) {
  return op.tracer.scale(op.tracer.curve(function, op.tracer.scale(argument(op), alpha)),
                         1 / alpha);
}

Rational positive_alpha(const Operation& op) {
  Rational alpha = op.real("alpha", 1).at(0).value;
  if (alpha <= 0) throw InputError("its alpha is not positive");
  return alpha;
}

/// t · σ(√(8/π) · (t + 0.044715 t³)), which is the form with tanh.
Tensor quick_gelu(Tracer& tracer, const Tensor& t) {
  static const Number root = {*parse_number("1.595769121605730711759784239737527"), 0, 1e-33};
  const Tensor cubic =
      tracer.add(t, tracer.scale(tracer.curve(Function::cube, t), fraction(44715, 1000000)));
  const Tensor gate = tracer.multiply(cubic, constant_tensor({}, float_type, {root}));
  return tracer.multiply(t, tracer.curve(Function::sigmoid, gate));
}

Tensor gelu(Operation& op) {
  const std::string form = op.text("approximate", "none");
  if (form == "none") return op.tracer.curve(Function::gelu, argument(op));
  if (form != "tanh") throw InputError("the approximation " + shown(form) + " is not read");
  return quick_gelu(op.tracer, argument(op));
}

Tensor biased_quick_gelu(Operation& op) {
  const Tensor sum = op.has_input(1) ? op.tracer.add(op.input(0), op.input(1)) : op.input(0);
  op.approximate();
  return quick_gelu(op.tracer, sum);
}

Tensor mish(Operation& op) {
  const Tensor soft = op.tracer.curve(Function::softplus, argument(op));
  return op.tracer.multiply(op.input(0), op.tracer.curve(Function::tanh, soft));
}

/// With c the value clipped to ±3, it is c · (c + 3) / 6 + max(0, t − 3).
Tensor hard_swish(Operation& op) {
  Tracer& tracer = op.tracer;
  const Tensor& t = argument(op);
  const Tensor excess = tracer.relu(tracer.shift(t, -3));
  const Tensor raised = tracer.subtract(tracer.relu(tracer.shift(t, 3)), excess);
  const Tensor squares = tracer.curve(Function::square, tracer.shift(raised, fraction(-3, 2)));
  return tracer.as_layer(
      tracer.add(tracer.shift(tracer.scale(squares, fraction(1, 6)), fraction(-3, 8)), excess));
}

/// t / (1 + |t|) = 1 / (1 + max(0, −t)) − 1 / (1 + max(0, t)), which needs no product.
Tensor soft_sign(Operation& op) {
  Tracer& tracer = op.tracer;
  const auto part = [&](const Tensor& own) {
    return tracer.curve(Function::reciprocal, tracer.shift(tracer.relu(own), 1));
  };
  const Tensor above = part(argument(op));
  return tracer.as_layer(tracer.subtract(part(tracer.negate(op.input(0))), above));
}

Tensor whole_power(Tracer& tracer, const Tensor& base, long exponent) {
  if (exponent < 0) return tracer.curve(Function::reciprocal, whole_power(tracer, base, -exponent));
  if (exponent == 0) return mapped(base, base.type, [](std::size_t) { return Number{1}; });
  if (exponent == 1) return base;
  if (exponent % 2 == 0)
    return tracer.curve(Function::square, whole_power(tracer, base, exponent / 2));
  if (exponent % 3 == 0)
    return tracer.curve(Function::cube, whole_power(tracer, base, exponent / 3));
  return tracer.multiply(base, whole_power(tracer, base, exponent - 1));
}

Tensor general_power(Tracer& tracer, const Tensor& base, const Tensor& exponent) {
  return tracer.curve(Function::exp, tracer.multiply(tracer.curve(Function::log, base), exponent));
}

Tensor power_of(Tracer& tracer, const Tensor& base, const Rational& exponent) {
  if (exponent.get_den() > 2 || abs(exponent) > 1024) {
    const Tensor factor = scalar_tensor(exponent, float_type);
    if (exponent < 0 || base.constant || !is_never_negative(tracer.program(), base.node))
      return general_power(tracer, base, factor);
    // A rectifier often gives 0, which has such a power but no logarithm.
    const Tensor is_zero = is_false(tracer, tracer.staircase(Staircase::Function::step, base));
    return tracer.subtract(general_power(tracer, tracer.add(base, is_zero), factor), is_zero);
  }
  return whole_power(tracer, exponent.get_den() == 2 ? tracer.curve(Function::sqrt, base) : base,
                     exponent.get_num().get_si());
}

/// Small whole powers of constants are products, which a run rounds as it does others.
std::optional<Tensor> folded_power(const Tensor& bases, const Tensor& exponents) {
  if (!bases.constant || !exponents.constant || exponents.constant->doubt > 0) return std::nullopt;
  for (std::size_t k = 0; k < exponents.size(); ++k) {
    const Rational exponent = exponents.at(k).value;
    if (exponent.get_den() != 1 || exponent < 0 || exponent > 64) return std::nullopt;
  }
  return combined(bases, exponents, bases.type, [&](std::size_t i, std::size_t j) {
    Number result{1};
    for (long k = exponents.at(j).value.get_num().get_si(); k > 0; --k)
      result = result * bases.at(i);
    return result;
  });
}

Tensor power(Operation& op) {
  Tracer& tracer = op.tracer;
  const Tensor exponents = op.aligned_second();
  if (std::optional<Tensor> folded = folded_power(op.input(0), exponents)) return *folded;
  const Tensor& bases = argument(op);
  if (!bases.is_float()) throw InputError("its base is an integer, and its power may be none");
  if (!exponents.constant || exponents.constant->doubt > 0)
    return general_power(tracer, bases, exponents).with_type(bases.type);
  const Shape shape = broadcast_shape(bases.shape, exponents.shape);
  const Selection own = broadcast_to(bases.shape, shape);
  const Selection others = broadcast_to(exponents.shape, shape);
  std::map<Rational, std::vector<std::size_t>> by_exponent;
  for (std::size_t k = 0; k < own.sources.size(); ++k)
    by_exponent[exponents.at(others.sources[k]).value].push_back(k);
  if (by_exponent.empty()) return constant_tensor(shape, bases.type, {});
  std::vector<Tensor> powers;
  Selection together = own;
  std::size_t next = 0;
  for (const auto& [exponent, places] : by_exponent) {
    Selection part{{places.size()}, {}};
    for (const std::size_t k : places) {
      part.sources.push_back(own.sources[k]);
      together.sources[k] = next++;
    }
    powers.push_back(power_of(tracer, tracer.select({&bases}, part), exponent));
  }
  return tracer.select(addresses_of(powers), together);
}

}  // namespace

Operators curve_operators() {
  return {
      {"Celu", [](Operation& op) { return stretched(op, Function::elu, 1 / positive_alpha(op)); }},
      {"Cos", plain_curve<Function::cos>},
      {"Cosh", hyperbolic<1>},
      {"Elu", elu},
      {"Erf", plain_curve<Function::erf>},
      {"Exp", plain_curve<Function::exp>},
      {"Gelu", gelu},
      {"HardSwish", hard_swish},
      {"Log", plain_curve<Function::log>},
      {"Mish", mish},
      {"Pow", power},
      {"Reciprocal",
       [](Operation& op) {
         return op.tracer.divide(scalar_tensor(1, op.input(0).type), op.input(0));
       }},
      {"Selu", selu},
      {"Sigmoid", plain_curve<Function::sigmoid>},
      {"Sin", plain_curve<Function::sin>},
      {"Sinh", hyperbolic<-1>},
      {"Softplus", plain_curve<Function::softplus>},
      {"Softsign", soft_sign},
      {"Sqrt", square_root},
      {"Swish", [](Operation& op) { return stretched(op, Function::silu, positive_alpha(op)); }},
      {"Tan", tangent},
      {"Tanh", plain_curve<Function::tanh>},
      {"ms.FastGelu", biased_quick_gelu},
      {"ms.Gelu", plain_curve<Function::gelu>}};
}

}  // namespace hullproof::tracing
