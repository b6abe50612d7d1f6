// Where the kinds of the nodes do not settle it, the model is run on several rows, and its formulas
// are compared with those for one. Trial inputs would miss rows that interact only when they are
// large. So the formulas are evaluated modulo a prime, with a hash for each nonlinear step: two
// that differ then agree by a chance of about 2⁻⁶⁰.
#include "hullproof/io/onnx/batch.hpp"

#include <onnx/onnx_pb.h>

#include <algorithm>
#include <random>

#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using Residues = std::vector<std::uint64_t>;
constexpr std::uint64_t prime = (std::uint64_t{1} << 61) - 1;

std::uint64_t residue(const Integer& value) { return mpz_fdiv_ui(value.get_mpz_t(), prime); }

std::uint64_t multiply_add(std::uint64_t left, std::uint64_t right, std::uint64_t sum) {
  return (static_cast<__uint128_t>(left) * right + sum) % prime;
}

std::uint64_t inverse(const Integer& denominator) {
  Integer result = 0;
  mpz_invert(result.get_mpz_t(), denominator.get_mpz_t(), Integer(prime).get_mpz_t());
  return result.get_ui();
}

std::uint64_t residue(const Rational& value) {
  return value == 0 ? 0 : multiply_add(residue(value.get_num()), inverse(value.get_den()), 0);
}

Residues residues_of(const Affine& sum, const std::vector<Residues>& values) {
  Residues own(sum.bias.size());
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = residue(sum.bias[i]);
  for (const Operand& operand : sum.operands) {
    const Weights& exact = operand.map.weights();
    const std::uint64_t scale = inverse(exact.denominator());
    Residues weights(exact.size());
    for (std::size_t k = 0; k < weights.size(); ++k)
      weights[k] = multiply_add(residue(exact.numerator(k)), scale, 0);
    for (std::size_t i = 0; i < own.size(); ++i) {
      operand.map.for_row(i, [&](std::size_t j, std::size_t k) {
        own[i] = multiply_add(weights[k], values[operand.node][j], own[i]);
      });
    }
  }
  return own;
}

/// A hash of the operation's kind and of each window's members.
Residues residues_of(const Nonlinear& node, std::size_t kind, const Residues& read) {
  Residues own(node.windows.size(), kind);
  for (std::size_t i = 0; i < own.size(); ++i) {
    for (std::size_t m = node.windows.first(i); m < node.windows.first(i + 1); ++m) {
      const std::uint64_t t = read[node.windows[m]] + own[i];
      own[i] = multiply_add(t ^ (t >> 29), t ^ 0x0E37'79B9'7F4A'7C15, own[i]);
    }
  }
  return own;
}

/// Of each result.
std::vector<Residues> fingerprints(const GraphRun& run, const Residues& input) {
  std::vector<Residues> values;
  for (const Node& node : run.context.tracer.program().nodes()) {
    const auto of_nonlinear = [&](const Nonlinear& own) {
      const std::size_t kind =
          node.operation.index() + std::hash<std::string_view>()(own.function());
      return residues_of(own, kind % prime, values[own.source]);
    };
    values.push_back(node.match([&](const Input&) { return input; },
                                [&](const Affine& own) { return residues_of(own, values); },
                                of_nonlinear));
  }
  std::vector<Residues> results;
  for (const Tensor& result : run.results) {
    results.push_back(result.constant ? Residues(result.size()) : values[result.node]);
    for (std::size_t k = 0; result.constant && k < result.size(); ++k)
      results.back()[k] = residue(result.at(k).value);
  }
  return results;
}

/// One of `rows` equal blocks along an axis.
Residues block_of(const Residues& values, const Shape& shape, std::size_t axis, std::size_t row,
                  std::size_t rows) {
  Integers indices(shape[axis] / rows);
  for (std::size_t k = 0; k < indices.size(); ++k) indices[k] = row * indices.size() + k;
  Residues block;
  for (const std::size_t source : along_axis(shape, axis, indices).sources)
    block.push_back(values[source]);
  return block;
}

bool ending_spans(const RunSetting& setting, const Shape& scores, std::size_t axis) {
  if (setting.plan.ending.is_normalised && axis + 1 == scores.size()) return true;
  return std::ranges::any_of(setting.plan.ending.over_all, [&](const onnx::NodeProto* node) {
    const auto [first, last] = spanned_axes(*node, scores.size(), setting.opset);
    return first <= axis && axis < last;
  });
}

/// Whether the result on all rows is those on the single rows, joined along some axis.
bool is_joined(const RunSetting& setting, const Residues& together, const Shape& shape,
               const std::vector<Residues>& alone, bool is_open) {
  const std::size_t rows = alone.size();
  if (together.size() != rows * alone[0].size()) return false;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    bool fits = shape[axis] % rows == 0 && !ending_spans(setting, shape, axis);
    for (std::size_t row = 0; fits && row < rows; ++row)
      fits = block_of(together, shape, axis, row, rows) == alone[row];
    if (fits) return true;
    // A model of fixed size can be read whole, so its rows must come out first, as they went in.
    if (!is_open && shape[axis] > 1) break;
  }
  return false;
}

bool gives_each_row_its_own(const RunSetting& setting, const GraphRun& single,
                            const GraphRun& batch, const InputShapes& inputs, std::size_t rows,
                            bool is_open) {
  std::mt19937_64 random;  // NOLINT(cert-msc51-cpp): reading must be repeatable.
  Residues input;
  std::vector<Residues> row_inputs(rows);
  const std::vector<Shape> shapes = inputs.with_rows(rows);
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    Residues own(element_count(shapes[k]));
    for (std::uint64_t& value : own) value = input.emplace_back(random() % prime);
    const std::optional<std::size_t> axis = inputs.axes[k];
    for (std::size_t row = 0; row < rows; ++row)
      std::ranges::copy(axis ? block_of(own, shapes[k], *axis, row, rows) : own,
                        std::back_inserter(row_inputs[row]));
  }
  const std::vector<Residues> together = fingerprints(batch, input);
  std::vector<std::vector<Residues>> alone(together.size());
  for (const Residues& own : row_inputs) {
    std::vector<Residues> results = fingerprints(single, own);
    for (std::size_t k = 0; k < results.size(); ++k) alone[k].push_back(std::move(results[k]));
  }
  for (std::size_t k = 0; k < together.size(); ++k) {
    if (!is_joined(setting, together[k], batch.results[k].shape, alone[k], is_open)) return false;
  }
  return true;
}

}  // namespace

std::vector<Shape> InputShapes::with_rows(std::size_t rows) const {
  std::vector<Shape> all = shapes;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (const std::optional<std::size_t> axis = axes[k]) all[k][*axis] = rows;
  }
  return all;
}

bool works_row_by_row(const Operation& op, const Tensor& result) {
  static const std::set<std::string> elementwise = {"Abs",
                                                    "Add",
                                                    "Cast",
                                                    "Clip",
                                                    "DequantizeLinear",
                                                    "Div",
                                                    "Dropout",
                                                    "Floor",
                                                    "HardSigmoid",
                                                    "Identity",
                                                    "LeakyRelu",
                                                    "Max",
                                                    "Mean",
                                                    "Min",
                                                    "Mul",
                                                    "Neg",
                                                    "PRelu",
                                                    "QuantizeLinear",
                                                    "Relu",
                                                    "Round",
                                                    "Sign",
                                                    "Sub",
                                                    "Sum"};
  static const Operators curves = curve_operators();
  static const std::set<std::string> on_later_axes = {"AveragePool",
                                                      "BatchNormalization",
                                                      "Conv",
                                                      "ConvTranspose",
                                                      "GlobalAveragePool",
                                                      "GlobalMaxPool",
                                                      "GroupNormalization",
                                                      "InstanceNormalization",
                                                      "LinearClassifier",
                                                      "LinearRegressor",
                                                      "MaxPool",
                                                      "Scaler"};
  std::vector<std::size_t> varying;
  for (std::size_t k = 0; k < op.input_count(); ++k) {
    if (op.varies(k)) varying.push_back(k);
  }
  if (varying.empty()) return true;
  if (result.constant || result.shape.size() < 2 || result.shape[0] != 1) return false;
  const std::string& kind = op.node.op_type();
  const auto has_its_rank = [&](std::size_t k) {
    return op.any_input(k).shape.size() == result.shape.size();
  };
  if (elementwise.contains(kind) || curves.contains(kind))
    return std::ranges::all_of(varying, has_its_rank);
  if (varying != std::vector<std::size_t>{0}) return false;
  if (kind == "Gemm" || kind == "MatMul") return has_its_rank(0) && op.integer("transA", 0) == 0;
  if (kind == "LayerNormalization")
    return axis_index(op.integer("axis", -1), result.shape.size()) > 0;
  if (kind == "Softmax")
    return spanned_axes(op.node, result.shape.size(), op.context.opset).first > 0;
  if (kind == "Transpose") return op.has("perm") && op.list("perm").value().at(0) == 0;
  if (kind == "Flatten") return op.integer("axis", 1) == 1;
  if (kind == "Reshape") return op.list_or_input("shape").value().at(0) <= 0;
  return on_later_axes.contains(kind);
}

bool is_batch(const RunSetting& setting, const GraphRun& single, const InputShapes& inputs,
              std::optional<std::size_t> length) {
  const auto has_rows = [](const Shape& shape) { return shape.size() > 1; };
  if (std::ranges::count(inputs.axes, 0U) == std::ssize(inputs.axes) &&
      std::ranges::all_of(inputs.shapes, has_rows) && single.keeps_rows_apart) {
    return !ending_spans(setting, single.results[0].shape, 0);
  }
  // A product with a batch repeats its weights for each row, so a large model is tried on fewer.
  constexpr std::size_t trial_products = 2'000'000;
  const std::size_t most = std::clamp<std::size_t>(
      trial_products / single.context.tracer.products(), 2, length.value_or(37));
  for (const std::size_t rows : length ? std::set{most} : std::set<std::size_t>{2, most}) {
    std::optional<GraphRun> batch;
    try {
      batch.emplace(setting, inputs.with_rows(rows));
    } catch (const InputError&) {
      // An open axis may stand in a model that runs on one row only.
      if (length) return false;
      continue;
    }
    if (!gives_each_row_its_own(setting, single, *batch, inputs, rows, !length)) return false;
  }
  return true;
}

}  // namespace hullproof::tracing
