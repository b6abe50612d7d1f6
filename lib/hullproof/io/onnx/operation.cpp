#include "hullproof/io/onnx/operation.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

const std::string& name_of(const onnx::NodeProto& node) {
  return !node.name().empty() || node.output().empty() ? node.name() : node.output(0);
}

Operators::mapped_type find_operator(const onnx::NodeProto& node) {
  static const Operators table = [] {
    Operators all = arithmetic_operators();
    all.merge(constant_operators());
    all.merge(index_operators());
    all.merge(window_operators());
    return all;
  }();
  const bool classical = node.domain() == "ai.onnx.ml";
  if (!classical && !node.domain().empty() && node.domain() != "ai.onnx") return nullptr;
  const auto found = table.find((classical ? "ml." : "") + node.op_type());
  return found != table.end() ? found->second : nullptr;
}

}  // namespace

std::string describe_node(const onnx::NodeProto& node) {
  return fmt::format("node {} of type {}", shown(name_of(node)), shown(node.op_type()));
}

const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, std::string_view name) {
  for (const onnx::AttributeProto& entry : node.attribute()) {
    if (entry.name() == name) return &entry;
  }
  return nullptr;
}

void require_known_operator(const onnx::NodeProto& node) {
  if (find_operator(node) != nullptr) return;
  const std::string& type = node.op_type();
  const bool may_end = type == "Sigmoid" || type == "Softmax" || type == "LogSoftmax";
  throw InputError(describe_node(node) + " is not read" +
                   (may_end ? " before the model's end" : "") +
                   "; a network here is piecewise linear, and docs/networks.md lists its nodes");
}

std::map<int, Tensor> Operation::apply() {
  const std::string& name = name_of(node);
  tracer.start_step(is_utf8(name) ? name : node.op_type());
  Tensor first = find_operator(node)(*this);
  if (outputs.empty()) outputs[0] = std::move(first);
  return std::move(outputs);
}

const Tensor& Operation::input(std::size_t k) const {
  if (!has_input(k)) throw InputError(fmt::format("its input {} is missing", k + 1));
  if (inputs_[k]->infinite != 0) throw InputError(fmt::format("its input {} is infinite", k + 1));
  return *inputs_[k];
}

const Tensor& Operation::constant(std::size_t k) const {
  if (!input(k).constant) throw InputError(fmt::format("its input {} is not a constant", k + 1));
  return input(k);
}

Tensor Operation::single(std::size_t k) const {
  if (constant(k).size() != 1)
    throw InputError(fmt::format("its input {} is not one number", k + 1));
  return input(k).with_shape({});
}

Integers Operation::integers(std::size_t k) const {
  const ScaledVector stored = constant(k).constant->values.scaled();
  Integers values;
  for (const Integer& numerator : stored.numerators) {
    const Integer whole = numerator / stored.denominator;
    if (whole * stored.denominator != numerator || !whole.fits_slong_p()) {
      throw InputError(fmt::format("its input {} does not hold integers", k + 1));
    }
    values.push_back(whole.get_si());
  }
  return values;
}

std::int64_t Operation::integer(std::string_view name, std::int64_t otherwise) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry != nullptr && entry->has_f()) throw InputError(fmt::format("{} is no integer", name));
  return entry != nullptr ? entry->i() : otherwise;
}

Tensor Operation::real(std::string_view name, float otherwise) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry != nullptr && entry->has_i()) throw InputError(fmt::format("{} is no float", name));
  const int type = has_input(0) && input(0).is_float() ? input(0).type : float_type;
  Tensor value = float_tensor({}, type, {entry != nullptr ? entry->f() : otherwise});
  if (value.infinite == 0 || node.op_type() == "Clip") return value;
  throw InputError(fmt::format("{} is infinite", name));
}

Tensor Operation::reals(std::string_view name) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry == nullptr) throw InputError(fmt::format("it has no {}", name));
  const std::vector<double> values(entry->floats().begin(), entry->floats().end());
  Tensor tensor = float_tensor({values.size()}, float_type, values);
  if (tensor.infinite != 0) throw InputError(fmt::format("{} is infinite", name));
  return tensor;
}

std::string Operation::text(std::string_view name, std::string_view otherwise) const {
  return has(name) ? find_attribute(node, name)->s() : std::string(otherwise);
}

std::optional<Integers> Operation::list(std::string_view name) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry == nullptr) return std::nullopt;
  return Integers(entry->ints().begin(), entry->ints().end());
}

std::optional<Integers> Operation::list_or_input(std::string_view name, std::size_t k) const {
  return has_input(k) ? integers(k) : list(name);
}

Number Operation::times_root(const Number& factor, const Number& square, bool inverse,
                             double error) const {
  if (square.value < 2 * Rational(square.doubt)) throw InputError("a root's argument may be 0");
  const Rational radicand = inverse ? 1 / square.value : square.value;
  const Rational product = factor.value * factor.value * radicand;
  const bool is_rational = mpz_perfect_square_p(product.get_num_mpz_t()) != 0 &&
                           mpz_perfect_square_p(product.get_den_mpz_t()) != 0;
  const long places = static_cast<long>(context.bits) - binary_exponent(product) / 2;
  const Rational magnitude =
      is_rational ? fraction(sqrt(product.get_num()), sqrt(product.get_den()))
                  : sqrt(Integer(product * power_of_two(2 * places))) * power_of_two(-places);
  const double size = magnitude.get_d();
  if (!std::isfinite(size)) throw InputError("a factor overflows");
  // Under a root, a relative doubt of at most 1/2 does not grow.
  const double doubt =
      scaled_doubt(is_rational ? 0 : std::ldexp(4, -context.bits), std::max(size, 0x1p-1000)) +
      scaled_doubt(square.doubt, square.doubt == 0 ? 0 : 2 * size / square.value.get_d()) +
      scaled_doubt(factor.doubt, 2 * std::sqrt(radicand.get_d()));
  // A run rounds as well: a sum, a root, an inverse and a product.
  return rounded_once(sgn(factor.value) * magnitude, (error + (is_rational ? 0 : 6)) * size, doubt);
}

std::set<std::size_t> axis_set(const Integers& axes, std::size_t rank) {
  std::set<std::size_t> set;
  for (const std::int64_t axis : axes) {
    if (!set.insert(axis_index(axis, rank)).second) throw InputError("it names an axis twice");
  }
  return set;
}

}  // namespace hullproof::tracing
