// Einsum, as one sum of products after another from left to right.
#include <algorithm>
#include <cctype>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// A tensor with a label for each axis. Labels are letters, but the axes under an ellipsis count
/// from the last as the characters 1, 2, …
struct Labelled {
  Tensor tensor;
  std::string labels;
};

bool has_label(const std::string& labels, char label) {
  return labels.find(label) != std::string::npos;
}

std::string labels_of(std::string term, std::size_t unnamed) {
  const std::size_t dots = term.find("...");
  if (dots != std::string::npos) term.erase(dots, 3);
  if (!std::ranges::all_of(term, [](unsigned char letter) { return std::isalpha(letter) != 0; }))
    throw InputError("its equation is malformed");
  for (std::size_t k = 1; dots != std::string::npos && k <= unnamed; ++k)
    term.insert(dots, 1, static_cast<char>(k));
  return term;
}

/// Summed over the labels that are not `kept`.
Labelled contracted(Tracer& tracer, const Labelled& left, const Labelled& right,
                    const std::string& kept) {
  std::string all = kept;
  for (const char label : left.labels + right.labels) {
    if (!has_label(all, label)) all += label;
  }
  Shape lengths(all.size(), 1);
  std::vector<Shape> steps;
  for (const Labelled* own : {&left, &right}) {
    const Shape& shape = own->tensor.shape;
    const Shape strides = strides_of(shape);
    Shape& step = steps.emplace_back(all.size());
    for (std::size_t k = 0; k < shape.size(); ++k) {
      if (shape[k] == 1) continue;
      const std::size_t axis = all.find(own->labels[k]);
      if (lengths[axis] != 1 && lengths[axis] != shape[k])
        fail_misfit(left.tensor.shape, right.tensor.shape);
      lengths[axis] = shape[k];
      step[axis] += strides[k];
    }
  }
  const Shape shape(lengths.begin(), lengths.begin() + kept.size());
  const Selection lefts = strided(lengths, steps[0]);
  const Selection rights = strided(lengths, steps[1]);
  Groups pairs(element_count(shape));
  for (std::size_t k = 0; k < lefts.sources.size(); ++k) {
    std::vector<std::size_t>& group = pairs[k / (lefts.sources.size() / pairs.size())];
    group.insert(group.end(), {lefts.sources[k], rights.sources[k]});
  }
  return {tracer.contract(left.tensor, right.tensor, pairs, shape), kept};
}

Tensor einsum(Operation& op) {
  std::string equation = op.text("equation", "");
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  std::string terms = equation.substr(0, arrow) + ',';
  std::vector<Labelled> factors;
  std::string all;
  std::size_t most_unnamed = 0;
  for (std::size_t comma = 0; (comma = terms.find(',')) != std::string::npos;
       terms.erase(0, comma + 1)) {
    const Tensor& tensor = op.input(factors.size());
    const std::size_t rank = tensor.shape.size();
    const std::size_t unnamed = rank - std::min(rank, labels_of(terms.substr(0, comma), 0).size());
    all +=
        factors.emplace_back(Labelled{tensor, labels_of(terms.substr(0, comma), unnamed)}).labels;
    if (factors.back().labels.size() != rank)
      throw InputError("its equation does not fit the shape " + shape_text(tensor.shape));
    most_unnamed = std::max(most_unnamed, unnamed);
  }
  if (factors.size() != op.input_count())
    throw InputError("its equation needs a term for each input");
  std::string single;
  std::ranges::copy_if(all, std::back_inserter(single), [&](char label) {
    return label >= 'A' && std::ranges::count(all, label) == 1;
  });
  std::ranges::sort(single);
  const std::string result = labels_of(
      arrow == std::string::npos ? "..." + single : equation.substr(arrow + 2), most_unnamed);
  for (const char label : result) {
    if (!has_label(all, label) || std::ranges::count(result, label) > 1)
      throw InputError("the result of its equation " + shown(equation) + " does not fit the terms");
  }
  // With three factors, the order of the sums is the runtime's choice.
  if (factors.size() > 2) op.approximate();
  if (factors.size() == 1) factors.push_back({scalar_tensor(1, op.input(0).type), ""});
  Labelled product = factors[0];
  for (std::size_t k = 1; k + 1 < factors.size(); ++k) {
    std::string needed = result;
    for (std::size_t later = k + 1; later < factors.size(); ++later)
      needed += factors[later].labels;
    std::string kept;
    for (const char label : product.labels + factors[k].labels) {
      if (has_label(needed, label) && !has_label(kept, label)) kept += label;
    }
    product = contracted(op.tracer, product, factors[k], kept);
  }
  return contracted(op.tracer, product, factors.back(), result).tensor;
}

}  // namespace

Operators einsum_operators() { return {{"Einsum", einsum}}; }

}  // namespace hullproof::tracing
