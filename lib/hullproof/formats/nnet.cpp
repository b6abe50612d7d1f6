#include "hullproof/formats/nnet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/formats/tracer.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

class NnetLines {
 public:
  explicit NnetLines(InputFile& file) : file_(file), rest_(file.text()) {}

  /// The next line that is neither empty nor a comment; empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      ++line_;
      const std::string_view text = take_line(rest_);
      if (!text.empty() && !text.starts_with("//")) return text;
    }
    return {};
  }

  Vector numbers(std::size_t count, std::string_view what) {
    std::string text(next());
    if (text.empty()) fail(fmt::format("the file ends before {}; copy it again", what));
    std::ranges::replace(text, ',', ' ');
    std::string_view rest = text;
    Vector values;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
      try {
        values.push_back(require_number(word, what));
      } catch (const InputError& error) {
        fail(error.what());
      }
    }
    if (values.size() == count) return values;
    fail(fmt::format("{} numbers, where {} are needed for {}", values.size(), count, what));
  }

  Shape counts(std::size_t count, std::string_view what) {
    Shape values;
    for (const Rational& value : numbers(count, what)) {
      if (value.get_den() != 1 || value < 1 || value > max_weights) {
        fail(fmt::format("{} must be whole numbers from 1 to {}", what, max_weights));
      }
      values.push_back(value.get_num().get_ui());
    }
    return values;
  }

  Tensor matrix(const Shape& shape, std::string_view what) {
    Vector values;
    for (std::size_t row = 0; row < shape[0]; ++row) {
      std::ranges::move(numbers(shape.size() == 2 ? shape[1] : 1, what),
                        std::back_inserter(values));
    }
    return constant_tensor(shape, std::move(values));
  }

  [[noreturn]] void fail(std::string_view message) const { file_.fail(line_, message); }

 private:
  const InputFile& file_;
  std::string_view rest_;
  std::size_t line_ = 0;
};

Shape nnet_widths(NnetLines& lines) {
  const Shape header = lines.counts(4, "the counts of layers, inputs, outputs and units");
  if (header[0] > max_layers) lines.fail(fmt::format("more than {} layers", max_layers));
  Shape widths = lines.counts(header[0] + 1, "the layer sizes");
  if (widths.front() != header[1] || widths.back() != header[2]) {
    lines.fail("the first and last sizes are not the counts of inputs and outputs above");
  }
  std::size_t weights = 0;
  for (std::size_t k = 1; k < widths.size(); ++k) weights += widths[k - 1] * widths[k];
  if (weights > max_weights) {
    lines.fail(fmt::format("{} weights are past the limit of {}", weights, max_weights));
  }
  return widths;
}

/// The entries for the inputs, and the last one, which is for all outputs.
std::pair<Tensor, Tensor> split_last(Vector values) {
  Tensor last = constant_tensor({}, {values.back()});
  values.pop_back();
  return {constant_tensor({values.size()}, values), std::move(last)};
}

}  // namespace

StoredNetwork read_nnet(InputFile& file, Reading reading) {
  NnetLines lines(file);
  const Shape widths = nnet_widths(lines);
  const std::size_t inputs = widths[0];
  lines.next();  // A flag that the format no longer uses.
  Box box;
  box.least = lines.numbers(inputs, "the least inputs");
  box.most = lines.numbers(inputs, "the largest inputs");
  if (!box.contains(box.least)) lines.fail("a largest input is below the least one");
  const std::pair<Tensor, Tensor> means = split_last(lines.numbers(inputs + 1, "the means"));
  const Vector spans = lines.numbers(inputs + 1, "the ranges");
  if (std::ranges::count(spans, 0) > 0) lines.fail("a range is zero");
  const std::pair<Tensor, Tensor> ranges = split_last(spans);
  std::vector<std::pair<Tensor, Tensor>> layers;
  for (std::size_t k = 1; k < widths.size(); ++k) {
    Tensor weights =
        lines.matrix({widths[k], widths[k - 1]}, fmt::format("a row of weights of layer {}", k));
    layers.emplace_back(std::move(weights),
                        lines.matrix({widths[k]}, fmt::format("a bias of layer {}", k)));
  }
  if (!lines.next().empty()) lines.fail("there is more after the last bias");

  const auto steps = [&](Tracer& tracer) {
    Tensor value = tracer.add(tracer.input({inputs}), tracer.negate(means.first));
    value = tracer.divide(value, ranges.first);
    for (std::size_t k = 0; k < layers.size(); ++k) {
      if (k > 0) value = tracer.rectify(value, 0);
      value = tracer.add(tracer.matrix_product(layers[k].first, value), layers[k].second);
    }
    return tracer.add(tracer.multiply(value, ranges.second), means.second);
  };
  StoredNetwork stored = trace_network(steps, reading);
  stored.input_box = std::move(box);
  return stored;
}

}  // namespace hullproof
