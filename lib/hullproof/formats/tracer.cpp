#include "hullproof/formats/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "hullproof/formats/number_block.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// A small file can describe steps whose folded weights are huge in number or in length.
constexpr std::size_t max_traced_words = 10 * max_weights;

std::size_t words_in(const Rational& value) {
  return std::max(mpz_size(value.get_num_mpz_t()), mpz_size(value.get_den_mpz_t()));
}

void require_short(std::size_t words) {
  if (words > 1024) throw InputError("a folded weight is past the limit of 65536 bits");
}

/// Whether the elements are different outputs of the latest layer, as that layer gave them.
bool is_plain_input(const Tensor& tensor) {
  std::set<std::size_t> seen;
  return tensor.roundings == 0 && std::ranges::all_of(tensor.elements, [&](const Unit& element) {
           return element.terms.size() == 1 && seen.insert(element.terms[0].input).second;
         });
}

void require_constant_factor(const Tensor& left, const Tensor& right) {
  if (left.depth && right.depth) throw InputError("neither factor is a constant");
}

bool passes_through(const Tensor& output, std::size_t width) {
  if (output.elements.size() != width) return false;
  for (std::size_t j = 0; j < width; ++j) {
    if (output.elements[j] != Unit{{{j, 1}}}) return false;
  }
  return true;
}

}  // namespace

Tensor constant_tensor(Shape shape, Vector values) {
  Tensor tensor{std::move(shape), std::vector<Unit>(values.size()), std::nullopt};
  for (std::size_t k = 0; k < values.size(); ++k) tensor.elements[k].bias.swap(values[k]);
  return tensor;
}

Tensor Tracer::joined(const Shape& shape, const std::vector<const Tensor*>& operands) {
  Tensor result{shape, {}, std::nullopt};
  result.elements.reserve(element_count(shape));
  for (const Tensor* tensor : operands) {
    if (tensor->depth && result.depth && tensor->depth != result.depth) {
      throw InputError("it joins values of different layers, as a residual connection does");
    }
    if (tensor->depth) result.depth = tensor->depth;
    result.roundings = std::max(result.roundings, tensor->roundings);
    result.gain = std::max(result.gain, tensor->gain);
    result.sums = std::max(result.sums, tensor->sums);
  }
  return result;
}

Unit Tracer::counted(Unit element) {
  std::size_t longest = words_in(element.bias);
  for (const Term& term : element.terms) longest = std::max(longest, words_in(term.weight));
  work_ += (element.terms.size() + 1) * (longest + 1);
  require_short(longest);
  if (work_ > max_traced_words) throw InputError("the steps are past the limit on their size");
  return element;
}

void Tracer::push(Tensor& tensor, Unit element) {
  tensor.elements.push_back(counted(std::move(element)));
}

Unit Tracer::operand(const Unit& element) const { return sizes_ ? magnitudes(element) : element; }

Unit Tracer::product(const Unit& left, const Unit& right) const {
  if (left.terms.empty() && !right.terms.empty()) return product(right, left);
  Unit result = scaled(left, right.bias);
  return sizes_ ? magnitudes(std::move(result)) : result;
}

Tensor Tracer::input(const Shape& shape) {
  require_size(1, element_count(shape));
  Tensor tensor = joined(shape, {});
  tensor.depth = 0;
  inputs_ = element_count(shape);
  for (std::size_t j = 0; j < inputs_; ++j) push(tensor, {{{j, 1}}});
  return tensor;
}

Tensor Tracer::select(const Tensor& tensor, const Selection& selection) {
  Tensor result = joined(selection.shape, {&tensor});
  for (const std::size_t source : selection.sources) push(result, tensor.elements[source]);
  return result;
}

Tensor Tracer::concatenate(const std::vector<const Tensor*>& parts, std::int64_t axis) {
  std::vector<Shape> shapes;
  shapes.reserve(parts.size());
  for (const Tensor* part : parts) shapes.push_back(part->shape);
  const Selection selection = concatenation(shapes, axis);
  std::vector<const Unit*> elements;
  for (const Tensor* part : parts) {
    for (const Unit& element : part->elements) elements.push_back(&element);
  }
  Tensor result = joined(selection.shape, parts);
  for (const std::size_t source : selection.sources) push(result, *elements[source]);
  return result;
}

Tensor Tracer::negate(const Tensor& tensor) {
  Tensor result = joined(tensor.shape, {&tensor});
  for (const Unit& element : tensor.elements) push(result, operand(scaled(element, -1)));
  return result;
}

Tensor Tracer::elementwise(const Tensor& left, const Tensor& right,
                           const std::function<Unit(const Unit&, const Unit&)>& combine) {
  Tensor result = joined(broadcast_shape(left.shape, right.shape), {&left, &right});
  const Selection lefts = broadcast_to(left.shape, result.shape);
  const Selection rights = broadcast_to(right.shape, result.shape);
  for (std::size_t k = 0; k < lefts.sources.size(); ++k) {
    push(result, combine(left.elements[lefts.sources[k]], right.elements[rights.sources[k]]));
  }
  for (const Tensor* side : {&left, &right}) {
    if (side->depth && side->elements.size() < result.elements.size()) widened_ = true;
  }
  record_step(result, left, right, 0);
  return result;
}

void Tracer::record_step(Tensor& result, const Tensor& left, const Tensor& right,
                         std::size_t additions) const {
  if (!sizes_) return;
  // One rounding stores a constant, and one the result.
  if (left.depth && right.depth) {
    result.roundings += 1;
    result.sums += 2;  // Each side may be a sum of its own.
  } else {
    result.roundings =
        std::min(left.roundings + right.roundings + 2 + additions, std::size_t{1} << 60);
    result.gain = left.gain * right.gain;
  }
  result.gain *= 2;
  for (const Tensor* side : {&left, &right}) {
    if (!side->depth) result.gain *= step_gain(side->elements);
  }
  require_short(words_in(result.gain));
}

Unit Tracer::sum(const std::vector<Unit>& units) {
  Unit total;
  std::vector<const Term*> terms;
  for (const Unit& unit : units) {
    if (unit.bias != 0) total.bias += unit.bias;
    for (const Term& term : unit.terms) terms.push_back(&term);
  }
  std::ranges::stable_sort(terms, {}, [](const Term* term) { return term->input; });
  total.terms.reserve(terms.size());
  for (const Term* term : terms) {
    if (total.terms.empty() || total.terms.back().input != term->input) {
      total.terms.push_back(*term);
    } else if ((total.terms.back().weight += term->weight) == 0) {
      total.terms.pop_back();
    }
  }
  return total;
}

Tensor Tracer::add(const Tensor& left, const Tensor& right) {
  return elementwise(left, right, [this](const Unit& first, const Unit& second) {
    return sum({operand(first), operand(second)});
  });
}

Tensor Tracer::multiply(const Tensor& left, const Tensor& right) {
  require_constant_factor(left, right);
  return elementwise(left, right, [this](const Unit& first, const Unit& second) {
    return product(first, second);
  });
}

Tensor Tracer::divide(const Tensor& left, const Tensor& right) {
  if (right.depth) throw InputError("the divisor is not a constant");
  if (sizes_ && right.roundings > 0) {
    throw InputError("the rounding of a computed divisor is not bounded; fold the constants");
  }
  Vector inverses;
  for (const Unit& element : right.elements) {
    if (element.bias == 0) throw InputError("it divides by zero");
    inverses.emplace_back(1 / element.bias);
  }
  Tensor factor = constant_tensor(right.shape, std::move(inverses));
  factor.roundings = 1;
  return multiply(left, factor);
}

Tensor Tracer::matrix_product(const Tensor& left, const Tensor& right) {
  require_constant_factor(left, right);
  Shape lefts = left.shape;
  Shape rights = right.shape;
  if (lefts.size() == 1) lefts.insert(lefts.begin(), 1);
  if (rights.size() == 1) rights.push_back(1);
  if (lefts.empty() || rights.empty() || lefts.back() != rights[rights.size() - 2]) {
    throw InputError(fmt::format("the shapes {} and {} do not fit", shape_text(left.shape),
                                 shape_text(right.shape)));
  }
  const std::size_t rows = lefts[lefts.size() - 2];
  const std::size_t inner = lefts.back();
  const std::size_t columns = rights.back();
  lefts.resize(lefts.size() - 2);
  rights.resize(rights.size() - 2);
  const Shape stack = broadcast_shape(lefts, rights);
  Shape shape = stack;
  if (left.shape.size() > 1) shape.push_back(rows);
  if (right.shape.size() > 1) shape.push_back(columns);
  Tensor result = joined(shape, {&left, &right});

  std::size_t longest = 1;
  for (const Unit& element : (left.depth ? left : right).elements) {
    longest = std::max(longest, element.terms.size());
  }
  if (element_count(shape) * inner > max_traced_words / longest) {
    throw InputError("the product is past the limit on a network's size");
  }
  const Selection left_matrices = broadcast_to(lefts, stack);
  const Selection right_matrices = broadcast_to(rights, stack);
  std::vector<Unit> products;
  for (std::size_t k = 0; k < element_count(shape); ++k) {
    const std::size_t matrix = k / (rows * columns);
    const Unit* row =
        &left.elements[(left_matrices.sources[matrix] * rows + k / columns % rows) * inner];
    const Unit* column =
        &right.elements[right_matrices.sources[matrix] * inner * columns + k % columns];
    products.clear();
    for (std::size_t j = 0; j < inner; ++j) {
      const Unit& factor = left.depth ? column[j * columns] : row[j];
      if (factor.bias != 0) products.push_back(product(row[j], column[j * columns]));
    }
    push(result, sum(products));
  }

  // A sum over the layer's own inputs is counted for each input, since a zero adds exactly.
  record_step(result, left, right, is_plain_input(left.depth ? left : right) ? 0 : inner);
  result.gain *= inner;
  ++result.sums;
  return result;
}

std::size_t Tracer::width_at(std::size_t depth) const {
  return depth == 0 ? inputs_ : program_.network.layers[depth - 1].units.size();
}

Tensor Tracer::rectify(const Tensor& tensor, const Rational& slope) {
  Tensor result = joined(tensor.shape, {});
  if (!tensor.depth) throw InputError("its input is a constant; fold the constants");
  if (*tensor.depth >= max_layers) throw InputError(fmt::format("more than {} layers", max_layers));
  std::vector<Layer>& layers = program_.network.layers;
  if (*tensor.depth == layers.size()) {
    layers.push_back({0, {}, slope == 0 ? Activation::relu : Activation::leaky, slope});
    program_.layers.emplace_back();
  }
  Layer& layer = layers[*tensor.depth];
  if (layer.slope != slope) throw InputError("one layer has rectifiers of different slopes");
  LayerArithmetic& arithmetic = program_.layers[*tensor.depth];
  arithmetic.roundings = std::max(arithmetic.roundings, tensor.roundings);
  arithmetic.gain = std::max(arithmetic.gain, tensor.gain);
  arithmetic.sums = std::max(arithmetic.sums, tensor.sums);
  result.depth = *tensor.depth + 1;
  for (const Unit& element : tensor.elements) {
    push(result, {{{layer.units.size(), 1}}});
    layer.units.push_back(counted(operand(element)));
  }
  return result;
}

FloatProgram Tracer::finish(const Tensor& output) {
  if (!output.depth) throw InputError("the output does not depend on the input");
  std::vector<Layer>& layers = program_.network.layers;
  layers.resize(*output.depth);
  program_.layers.resize(*output.depth);
  layers.push_back({0, {}, Activation::linear});
  for (const Unit& element : output.elements) layers.back().units.push_back(operand(element));
  program_.layers.push_back({{}, output.roundings, output.gain, output.sums});
  for (std::size_t k = 0; k < layers.size(); ++k) layers[k].inputs = width_at(k);
  return std::move(program_);
}

StoredNetwork trace_network(const std::function<Tensor(Tracer&)>& steps, Reading reading) {
  Tracer tracer(false);
  const Tensor output = steps(tracer);
  StoredNetwork stored;
  stored.network = tracer.finish(output).network;
  std::vector<Layer>& layers = stored.network.layers;
  if (reading == Reading::with_program) {
    Tracer sizes(true);
    FloatProgram& program = stored.program.emplace(sizes.finish(steps(sizes)));
    for (std::size_t k = 0; k < layers.size(); ++k) {
      program.layers[k].sizes = std::move(program.network.layers[k].units);
    }
    program.network = stored.network;
  }
  if (layers.size() > 1 && passes_through(output, layers.back().inputs)) layers.pop_back();
  for (Layer& layer : layers) layer = bidirectional_if_halved(std::move(layer));
  return stored;
}

}  // namespace hullproof
