#include "hullproof/io/onnx/tensor.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// A small file can square a constant again and again.
void require_short(const Integer& value) {
  if (bit_length(value) > 65'536)
    throw InputError("a folded weight is past the limit of 65536 bits");
}

/// Above 0 for all but 0.
double magnitude(const Rational& value) {
  const long top = binary_exponent(value);
  if (value == 0 || std::abs(top) < 1000) return std::abs(value.get_d());
  return top > 0 ? HUGE_VAL : 0x1p-999;
}

/// An odd integer, or 0, and the power of two that gives the value.
std::pair<std::int64_t, int> binary_parts(double value) {
  if (!std::isfinite(value)) throw InputError(fmt::format("it holds {}, not a number", value));
  if (value == 0) return {0, 0};
  int exponent = 0;
  const auto whole = static_cast<std::int64_t>(std::frexp(value, &exponent) * 0x1p53);
  const int zeros = std::countr_zero(static_cast<std::uint64_t>(whole));
  return {whole >> zeros, exponent - 53 + zeros};
}

}  // namespace

ElementType element_type(std::int64_t type) {
  using onnx::TensorProto;
  static_assert(float_type == TensorProto::FLOAT && int64_type == TensorProto::INT64 &&
                bool_type == TensorProto::BOOL && uint8_type == TensorProto::UINT8 &&
                int32_type == TensorProto::INT32);
  static const std::map<std::int64_t, ElementType> types = {
      {TensorProto::FLOAT16, {"float16", 2, true, FloatFormat{11, 15}}},
      {TensorProto::BFLOAT16, {"bfloat16", 2, true, FloatFormat{8, 127}}},
      {TensorProto::FLOAT, {"float32", 4, true, FloatFormat{24, 127}}},
      {TensorProto::DOUBLE, {"float64", 8, true, FloatFormat{53, 1023}}},
      {TensorProto::BOOL, {"bool", 1, false}},
      {TensorProto::UINT8, {"uint8", 1, false}},
      {TensorProto::UINT16, {"uint16", 2, false}},
      {TensorProto::UINT32, {"uint32", 4, false}},
      {TensorProto::UINT64, {"uint64", 8, false}},
      {TensorProto::INT8, {"int8", 1}},
      {TensorProto::INT16, {"int16", 2}},
      {TensorProto::INT32, {"int32", 4}},
      {TensorProto::INT64, {"int64", 8}}};
  const auto found = types.find(type);
  if (found != types.end()) return found->second;
  throw InputError(fmt::format("elements of ONNX type {} are not read", type));
}

Number rounded_once(Rational value, double inherited, double doubt) {
  if (inherited == 0 && is_representable(value, Precision::float32))
    return {std::move(value), 0, with_room(doubt)};
  // Towards the ends of float32's range, underflow and overflow are not one rounding.
  const double size = magnitude(value);
  const bool safe = (size == 0 || (0x1p-100 < size && size < 0x1p100)) && !std::isnan(inherited);
  return {std::move(value), safe ? size + inherited * (1 + widest_roundoff) : HUGE_VAL,
          with_room(doubt)};
}

Number operator-(const Number& number) { return {-number.value, number.error, number.doubt}; }

Number operator+(const Number& left, const Number& right) {
  return rounded_once(left.value + right.value, left.error + right.error, left.doubt + right.doubt);
}

Number operator*(const Number& left, const Number& right) {
  if (left.error + right.error + left.doubt + right.doubt == 0)
    return rounded_once(left.value * right.value, 0);
  return rounded_once(left.value * right.value,
                      left.error * (magnitude(right.value) + right.error * widest_roundoff) +
                          right.error * magnitude(left.value),
                      scaled_doubt(left.doubt, magnitude(right.value) + right.doubt) +
                          scaled_doubt(right.doubt, magnitude(left.value)));
}

Number operator/(const Number& left, const Number& right) {
  if (right.value == 0 || magnitude(right.value) < 2 * right.doubt)
    throw InputError("it divides by zero");
  const Rational quotient = left.value / right.value;
  const double least = magnitude(right.value) - right.error * widest_roundoff;
  return rounded_once(
      quotient, least > 0 ? (left.error + right.error * magnitude(quotient)) / least : HUGE_VAL,
      scaled_doubt(left.doubt + scaled_doubt(right.doubt, magnitude(quotient)),
                   2 * magnitude(1 / right.value)));
}

Number times_root(const Number& factor, const Number& square, bool inverse, double error,
                  std::size_t bits) {
  if (square.value < 2 * Rational(square.doubt)) throw InputError("a root's argument may be 0");
  const Rational radicand = inverse ? 1 / square.value : square.value;
  const Rational product = factor.value * factor.value * radicand;
  const bool is_rational = mpz_perfect_square_p(product.get_num_mpz_t()) != 0 &&
                           mpz_perfect_square_p(product.get_den_mpz_t()) != 0;
  const long places = static_cast<long>(bits) - binary_exponent(product) / 2;
  const Rational root =
      is_rational ? fraction(sqrt(product.get_num()), sqrt(product.get_den()))
                  : sqrt(Integer(product * power_of_two(2 * places))) * power_of_two(-places);
  const double size = root.get_d();
  if (!std::isfinite(size)) throw InputError("a factor overflows");
  // Under a root, a relative doubt of at most 1/2 does not grow.
  const double doubt =
      scaled_doubt(is_rational ? 0 : std::ldexp(4, -static_cast<int>(bits)),
                   std::max(size, 0x1p-1000)) +
      scaled_doubt(square.doubt, square.doubt == 0 ? 0 : 2 * size / square.value.get_d()) +
      scaled_doubt(factor.doubt, 2 * std::sqrt(radicand.get_d()));
  // A run rounds as well: a sum, a root, an inverse and a product.
  return rounded_once(sgn(factor.value) * root, (error + (is_rational ? 0 : 6)) * size, doubt);
}

double scaled_doubt(double doubt, double factor) {
  if (doubt == 0 || factor == 0) return 0;
  const double scaled = std::max(with_room(doubt * factor), 0x1p-1000);
  if (!std::isfinite(scaled)) throw InputError("an irrational constant is too large");
  return scaled;
}

Tensor Tensor::with_shape(Shape other) const {
  if (element_count(other) != size()) fail_misfit(shape, other);
  return {std::move(other), type, constant, node, infinite, masked};
}

Tensor Tensor::with_type(int other) const {
  Tensor typed = *this;
  typed.type = other;
  return typed;
}

Number Tensor::at(std::size_t k) const {
  return {constant->values[k], constant->errors.empty() ? 0 : constant->errors[k], constant->doubt};
}

std::size_t Tensor::roundings() const {
  double most = 0;
  for (std::size_t k = 0; k < constant->errors.size(); ++k) {
    if (constant->errors[k] == 0) continue;
    // The errors were summed in doubles, and this factor is far more than that can have lost.
    const double size = magnitude(at(k).value);
    const double ratio =
        constant->errors[k] == size ? 1 : constant->errors[k] / size * (1 + 0x1p-20);
    if (std::isinf(size) || !(ratio < unbounded_roundings)) return unbounded_roundings;
    most = std::max(most, ratio);
  }
  return static_cast<std::size_t>(std::ceil(most));
}

Rational Tensor::settled(std::size_t k, Jumps jumps) const {
  const auto [value, error, doubt] = at(k);
  const std::optional<FloatFormat> format = element_type(type).format;
  if (!format) return value;
  const std::optional<double> nearest = rounded(value, *format);
  if (nearest && doubt == 0 && error <= magnitude(value)) return *nearest;
  const double reach = std::ldexp(error, 1 - format->significant_bits) + doubt;
  const Rational place = jumps == Jumps::at_halves ? Rational(value + fraction(1, 2)) : value;
  const Integer jump = jumps == Jumps::at_zero ? Integer(0) : nearest_integer(place);
  if (jumps != Jumps::anywhere && magnitude(place - jump) > reach) return value;
  throw InputError("its result depends on how a computed constant is rounded; fold the constants");
}

Tensor constant_tensor(Shape shape, int type, const std::vector<Number>& numbers) {
  const ElementType element = element_type(type);
  const Integer most = element.most();
  const Integer least = element.least();
  Constant constant;
  ScaledVector values;
  Integer& denominator = values.denominator;
  for (const auto& [value, error, doubt] : numbers) {
    if (!element.format && (value > most || value < least || value.get_den() != 1)) {
      throw InputError(describe(value) + " overflows the integer type");
    }
    require_short(value.get_num());
    require_short(denominator = lcm(denominator, value.get_den()));
    if (element.format && error != 0) constant.errors.resize(numbers.size());
    constant.doubt = std::max(constant.doubt, doubt);
  }
  constant.is_computed = !constant.errors.empty();
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const Rational& value = numbers[k].value;
    values.numerators.emplace_back(denominator / value.get_den() * value.get_num());
    if (!constant.errors.empty()) constant.errors[k] = numbers[k].error;
  }
  constant.values = Weights(std::move(values));
  return {std::move(shape), type, std::make_shared<const Constant>(std::move(constant))};
}

Tensor scalar_tensor(const Rational& value, int type) {
  return constant_tensor({}, type, {rounded_once(value, 0)});
}

Tensor float_tensor(Shape shape, int type, const std::vector<double>& values) {
  if (values.size() == 1 && values[0] == HUGE_VAL) {
    Tensor tensor = float_tensor(std::move(shape), type, {0});
    tensor.infinite = 1;
    return tensor;
  }
  if (std::ranges::count(values, -HUGE_VAL) > 0) {
    std::vector<double> finite = values;
    std::vector<bool> masked(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      masked[k] = values[k] == -HUGE_VAL;
      if (masked[k]) finite[k] = 0;
    }
    Tensor tensor = float_tensor(std::move(shape), type, finite);
    tensor.infinite = values.size() == 1 ? -1 : 0;
    tensor.masked = std::make_shared<const std::vector<bool>>(std::move(masked));
    return tensor;
  }
  int lowest = 0;
  for (const double value : values) lowest = std::min(lowest, binary_parts(value).second);
  ScaledVector exact{IntegerVector(values.size()), Integer(1) << -lowest};
  Constant constant;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto [odd, exponent] = binary_parts(values[k]);
    if (odd == 0) continue;
    (exact.numerators[k] = odd) <<= exponent - lowest;
    if (std::abs(values[k]) < 0x1p128 - 0x1p103 && static_cast<float>(values[k]) == values[k])
      continue;
    constant.errors.resize(values.size());  // A float32 run rounds a stored double.
    constant.errors[k] = std::abs(values[k]);
  }
  constant.values = Weights(std::move(exact));
  return {std::move(shape), type, std::make_shared<const Constant>(std::move(constant))};
}

Tensor integer_tensor(const Integers& values) {
  Constant constant{Weights(ScaledVector{{values.begin(), values.end()}}), {}};
  return {{values.size()}, int64_type, std::make_shared<const Constant>(std::move(constant))};
}

Tensor mapped(const Tensor& tensor, int type, const std::function<Number(std::size_t)>& element) {
  std::vector<Number> numbers(tensor.size());
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = element(k);
  return constant_tensor(tensor.shape, type, numbers);
}

Tensor combined(const Tensor& left, const Tensor& right, int type,
                const std::function<Number(std::size_t, std::size_t)>& element) {
  const Shape shape = broadcast_shape(left.shape, right.shape);
  const Selection lefts = broadcast_to(left.shape, shape);
  const Selection rights = broadcast_to(right.shape, shape);
  return mapped({shape}, type,
                [&](std::size_t k) { return element(lefts.sources[k], rights.sources[k]); });
}

Tensor negated(const Tensor& tensor) {
  // An integer may leave its type's range.
  if (!tensor.is_float())
    return mapped(tensor, tensor.type, [&](std::size_t k) { return -tensor.at(k); });
  Constant constant = *tensor.constant;
  ScaledVector values = constant.values.scaled();
  for (Integer& numerator : values.numerators) numerator = -numerator;
  constant.values = Weights(std::move(values));
  return {tensor.shape, tensor.type, std::make_shared<const Constant>(std::move(constant))};
}

std::vector<const Tensor*> addresses_of(const std::vector<Tensor>& tensors) {
  std::vector<const Tensor*> addresses;
  addresses.reserve(tensors.size());
  for (const Tensor& tensor : tensors) addresses.push_back(&tensor);
  return addresses;
}

Tensor selected(const std::vector<const Tensor*>& parts, const Selection& selection) {
  const Tensor& first = *parts[0];
  if (parts.size() > 1) {
    std::vector<Number> all;
    for (const Tensor* part : parts) {
      for (std::size_t k = 0, count = part->size(); k < count; ++k) all.push_back(part->at(k));
    }
    const Tensor whole = constant_tensor({all.size()}, first.type, all);
    return selected({&whole}, selection);
  }
  const auto& [values, errors, doubt, is_computed] = *first.constant;
  const std::vector<std::size_t>& sources = selection.sources;
  Constant constant{values.picked(sources.size(), [&](std::size_t k) { return sources[k]; }),
                    {},
                    doubt,
                    is_computed};
  for (std::size_t k = 0; k < sources.size() && !errors.empty(); ++k)
    constant.errors.push_back(errors[sources[k]]);
  return {selection.shape, first.type, std::make_shared<const Constant>(std::move(constant))};
}

}  // namespace hullproof::tracing
