#include "hullproof/io/networks/nnet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Counts = std::vector<std::size_t>;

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

  Counts counts(std::size_t count, std::string_view what) {
    Counts values;
    for (const Rational& value : numbers(count, what)) {
      if (value.get_den() != 1 || value < 1 || value > max_weights) {
        fail(fmt::format("{} must be whole numbers from 1 to {}", what, max_weights));
      }
      values.push_back(value.get_num().get_ui());
    }
    return values;
  }

  Vector matrix(std::size_t rows, std::size_t columns, std::string_view what) {
    Vector values;
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::move(numbers(columns, what), std::back_inserter(values));
    }
    return values;
  }

  [[noreturn]] void fail(std::string_view message) const { file_.fail(line_, message); }

 private:
  const InputFile& file_;
  std::string_view rest_;
  std::size_t line_ = 0;
};

Counts nnet_widths(NnetLines& lines) {
  const Counts header = lines.counts(4, "the counts of layers, inputs, outputs and units");
  if (header[0] > max_layers) lines.fail(fmt::format("more than {} layers", max_layers));
  Counts widths = lines.counts(header[0] + 1, "the layer sizes");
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

}  // namespace

StoredGraph read_nnet(InputFile& file) {
  NnetLines lines(file);
  const Counts widths = nnet_widths(lines);
  const std::size_t inputs = widths[0];
  lines.next();  // A flag that the format no longer uses.
  Box box;
  box.least = lines.numbers(inputs, "the least inputs");
  box.most = lines.numbers(inputs, "the largest inputs");
  if (!box.contains(box.least)) lines.fail("a largest input is below the least one");
  // The last mean and the last range are for all outputs.
  const Vector means = lines.numbers(inputs + 1, "the means");
  const Vector ranges = lines.numbers(inputs + 1, "the ranges");
  if (std::ranges::count(ranges, 0) > 0) lines.fail("a range is zero");

  Graph program(inputs);
  const auto append = [&](LinearMap map, Vector bias, const std::string& name) {
    program.add_affine({{program.last(), std::move(map)}}, std::move(bias), plain_roundings, name);
  };
  Vector shifts;
  std::vector<Unit> divisions;
  for (std::size_t j = 0; j < inputs; ++j) {
    shifts.emplace_back(-means[j]);
    divisions.push_back({{{j, 1 / ranges[j]}}});
  }
  append(LinearMap::scaled_identity(inputs, 1), shifts, "the means");
  program.add({Affine{{{program.last(), {divisions, inputs}}},
                      Vector(inputs),
                      plain_roundings,
                      Affine::Formula::rounded_once},
               "the ranges"});
  std::vector<NonlinearStep> steps;
  for (std::size_t k = 1; k < widths.size(); ++k) {
    const std::string name = fmt::format("layer {}", k);
    const Vector weights = lines.matrix(widths[k], widths[k - 1], "a row of weights of " + name);
    append({widths[k], widths[k - 1], weights}, lines.matrix(widths[k], 1, "a bias of " + name),
           name);
    if (k + 1 == widths.size()) break;
    const std::size_t source = program.last();
    steps.push_back({name, source, program.add_rectifier(source, name), 0});
  }
  if (!lines.next().empty()) lines.fail("there is more after the last bias");
  append(LinearMap::scaled_identity(widths.back(), ranges.back()),
         Vector(widths.back(), means.back()), "the outputs");
  StoredGraph stored = stored_graph({program, steps}, program.last());
  stored.input_box = std::move(box);
  return stored;
}

}  // namespace hullproof
