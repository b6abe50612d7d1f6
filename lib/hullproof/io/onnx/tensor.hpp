// The values of an ONNX model while it is read: exact constants, or nodes of the network.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "hullproof/exact/precision.hpp"
#include "hullproof/exact/weights.hpp"
#include "hullproof/io/onnx/shape.hpp"

namespace hullproof::tracing {

/// Types are numbered as in onnx::TensorProto.
constexpr int float_type = 1;
constexpr int uint8_type = 2;
constexpr int int32_type = 6;
constexpr int int64_type = 7;
constexpr int bool_type = 9;

struct ElementType {
  /// As NumPy and VNN-LIB have it.
  const char* name;
  std::size_t bytes;
  bool is_signed = true;
  /// Empty for an integer type.
  std::optional<FloatFormat> format = std::nullopt;

  /// The range of an integer type.
  Integer most() const { return (Integer(1) << (8 * bytes - (is_signed ? 1 : 0))) - 1; }
  Integer least() const { return is_signed ? Integer(-most() - 1) : Integer(0); }
};
/// Throws InputError for a type that is not read, as all of these do for what they cannot compute.
ElementType element_type(std::int64_t type);

/// A constant is computed exactly. A float run with the unit roundoff u ≤ 2⁻²⁴ gets it within
/// error · u, and the error is infinite where that has no bound.
struct Number {
  Rational value;
  double error = 0;
  /// An irrational constant is rounded, and lies within this of `value`.
  double doubt = 0;
};
constexpr double widest_roundoff = 0x1p-24;
/// The result of one operation, whose operands bring it the error `inherited`.
Number rounded_once(Rational value, double inherited, double doubt = 0);
/// For a bound that was worked out in a few steps on doubles.
constexpr double with_room(double bound) { return bound * (1 + 0x1p-20); }
/// At least the product, whatever the roundings of doubles.
double scaled_doubt(double doubt, double factor);
Number operator-(const Number& number);
Number operator+(const Number& left, const Number& right);
Number operator*(const Number& left, const Number& right);
Number operator/(const Number& left, const Number& right);
/// factor / √square if `inverse`, and else factor · √square, to so many significant bits. The
/// square is not negative. `error` is the relative one of a float run, in roundings, apart from
/// those of an irrational root.
Number times_root(const Number& factor, const Number& square, bool inverse, double error,
                  std::size_t bits);

/// As a count of roundings, this stands for an error without a bound.
constexpr std::size_t unbounded_roundings = std::size_t{1} << 22;

struct Constant {
  Weights values;
  /// As in Number; empty if all are 0.
  std::vector<double> errors;
  /// As in Number, for all elements.
  double doubt = 0;
  /// Whether a float run computes it with a rounding, and does not only load it.
  bool is_computed = false;
};

enum class Jumps { anywhere, at_integers, at_halves, at_zero };

struct Tensor {
  Shape shape;
  int type = float_type;
  /// Null for a value of the network, whose elements are those of `node`, in order.
  std::shared_ptr<const Constant> constant = {};
  std::size_t node = 0;
  /// The sign of a single infinite number, as a bound of Clip may be.
  int infinite = 0;
  /// Which elements are −∞, as before a Softmax; null if none is. They are held as any number.
  std::shared_ptr<const std::vector<bool>> masked = {};

  std::size_t size() const { return constant ? constant->values.size() : element_count(shape); }
  bool is_float() const { return element_type(type).format.has_value(); }
  Tensor with_shape(Shape other) const;
  /// The same numbers.
  Tensor with_type(int other) const;
  /// With integers as floats, so that arithmetic on them has no range.
  Tensor as_float() const { return with_type(is_float() ? type : float_type); }

  /// The rest is for constants.
  Number at(std::size_t k) const;
  /// A run gets each element as if it had been rounded this often.
  std::size_t roundings() const;
  /// The element as every run has it, or as near as a function with these jumps can tell.
  Rational settled(std::size_t k, Jumps jumps) const;
};

/// Integers must lie in their type's range.
Tensor constant_tensor(Shape shape, int type, const std::vector<Number>& numbers);
Tensor scalar_tensor(const Rational& value, int type);
Tensor float_tensor(Shape shape, int type, const std::vector<double>& values);
Tensor integer_tensor(const Integers& values);

/// Constants of this type, element by element. The second form broadcasts.
Tensor mapped(const Tensor& tensor, int type, const std::function<Number(std::size_t)>& element);
Tensor combined(const Tensor& left, const Tensor& right, int type,
                const std::function<Number(std::size_t, std::size_t)>& element);
Tensor negated(const Tensor& tensor);
std::vector<const Tensor*> addresses_of(const std::vector<Tensor>& tensors);
/// Positions run through the parts one after another.
Tensor selected(const std::vector<const Tensor*>& parts, const Selection& selection);

}  // namespace hullproof::tracing
