// Exact values of a graph. Points pass through all nodes in small blocks.
#include <algorithm>
#include <span>

#include "resources.hpp"
#include "stage.hpp"

namespace hullproof_check {
namespace {

/// The numerators of one node, for each point of a block.
using Block = std::vector<Entries>;

class Evaluation {
 public:
  /// Unless `whole`, only the units on which the last node depends are evaluated. The others are
  /// left 0, and are read with weight 0 only.
  Evaluation(const Stretch& stretch, const Node* last, const Matrix& inputs, std::size_t count,
             bool whole)
      : from_(stretch.from), inputs_(inputs) {
    for (std::size_t v = from_; v <= stretch.to; ++v) stages_.push_back({&stretch.graph[v]});
    if (last != nullptr) stages_.push_back({last});
    const std::size_t units = choose_units(whole);
    if (!whole) find_only_rectified();
    // The block's points stay in the cache while the weights pass by.
    block_ = std::clamp<std::size_t>((1 << 17) / units, 1, 32);
    stages_[0].denominator = inputs.denominator();
    stages_[0].bits = inputs.bits();
    for (std::size_t k = 1; k < size(); ++k) {
      Stage& stage = stages_[k];
      prepare(stage, count);
      const std::size_t held = k + 1 == size() ? count : std::min(count, block_);
      require_room(1.0 * stage.units.size() * held, stage.bits);
    }
  }

  std::size_t size() const { return stages_.size(); }
  const std::vector<Stage>& stages() const { return stages_; }
  std::size_t block() const { return block_; }
  Matrix matrix(std::size_t k, const Block& values) const {
    return {values, stages_[k].node->width, stages_[k].denominator};
  }

  /// The values of each stage but the first, and those that are `only_rectified`.
  std::vector<Block> run(std::span<const std::uint32_t> rows) const {
    std::vector<Block> values(size(), Block(rows.size()));
    for (std::size_t k = 1; k < size(); ++k) {
      const Node& node = *stages_[k].node;
      if (!node.rectifies) {
        values[k] = apply(stages_[k], values, rows);
        continue;
      }
      const std::size_t source = *node.rectifies - from_;
      if (stages_[source].only_rectified) {
        values[k].swap(values[source]);
        continue;
      }
      for (std::size_t i = 0; i < rows.size(); ++i) {
        values[k][i] = source == 0 ? inputs_.entries(rows[i]) : values[source][i];
        std::erase_if(values[k][i], [](const auto& entry) { return entry.second < 0; });
      }
    }
    return values;
  }

 private:
  std::size_t choose_units(bool whole) {
    std::vector<std::vector<bool>> read;
    for (const Stage& stage : stages_) {
      spend(2048 + stage.node->width);
      read.emplace_back(stage.node->width, whole || &stage == &stages_.back());
    }
    std::size_t count = 1;
    for (std::size_t k = size() - 1; k > 0; --k) {
      const Node& node = *stages_[k].node;
      for (std::uint32_t unit = 0; unit < node.width; ++unit) {
        if (read[k][unit]) stages_[k].units.push_back(unit);
      }
      count += stages_[k].units.size();
      for (const std::uint32_t unit : stages_[k].units) {
        if (node.rectifies) read[*node.rectifies - from_][unit] = true;
      }
      for (const Operand& operand : node.operands) {
        std::vector<bool>& source = read[operand.node - from_];
        if (operand.map->convolution()) {
          source.assign(source.size(), true);
          count += source.size();
        }
        if (operand.node == from_ || operand.map->convolution() || whole) continue;
        for (const std::uint32_t unit : stages_[k].units) {
          for (const auto& entry : operand.map->entries(unit)) source[entry.first] = true;
        }
      }
    }
    return count;
  }

  void find_only_rectified() {
    for (const Stage& stage : std::span(stages_).subspan(1)) {
      if (stage.node->rectifies) ++stages_[*stage.node->rectifies - from_].readers;
      for (const Operand& operand : stage.node->operands) ++stages_[operand.node - from_].readers;
    }
    for (const Stage& stage : std::span(stages_).subspan(1)) {
      const std::optional<std::size_t>& source = stage.node->rectifies;
      if (!source || *source == from_) continue;
      Stage& before = stages_[*source - from_];
      before.only_rectified = before.readers == 1 && !before.node->rectifies;
    }
  }

  /// Sets the stage's numbers, and announces its work for `count` points.
  void prepare(Stage& stage, std::size_t count) {
    const Node& node = *stage.node;
    const double units = stage.units.size();
    if (node.rectifies) {
      stage.denominator = stages_[*node.rectifies - from_].denominator;
      stage.bits = stages_[*node.rectifies - from_].bits;
      return spend(count * dot_steps(units, stage.bits, 1));
    }
    stage.denominator = node.bias.denominator();
    for (const auto& [source, map] : node.operands) {
      const Integer& before = stages_[source - from_].denominator;
      spend(dot_steps(16, bits_of(before),
                      bits_of(map->weights().denominator()) + bits_of(node.bias.denominator())));
      stage.scales.emplace_back(before * map->weights().denominator());
      stage.denominator = lcm(stage.denominator, stage.scales.back());
    }
    const Integer bias_scale = stage.denominator / node.bias.denominator();
    stage.bits = node.bias.bits() + bits_of(bias_scale);
    for (std::size_t m = 0; m < node.operands.size(); ++m) {
      const auto& [source, map] = node.operands[m];
      stage.scales[m] = stage.denominator / stage.scales[m];
      const std::size_t before = stages_[source - from_].bits;
      const std::size_t bits = before + map->weights().bits();
      double products = map->convolution() ? map->columns() : 0;
      for (const std::uint32_t unit : stage.units) products += map->stored(unit);
      spend(count * (dot_steps(products, before, map->weights().bits()) + 32 * units +
                     dot_steps(units, bits, bits_of(stage.scales[m]))));
      stage.bits = std::max(stage.bits, bits + bits_of(stage.scales[m]));
    }
    spend(count * dot_steps(units, stage.bits, 1));
    require_room(units, stage.bits);
    for (const std::uint32_t unit : stage.units) {
      stage.offsets.emplace_back(node.bias.numerator(0, unit) * bias_scale);
    }
  }

  Block apply(const Stage& stage, const std::vector<Block>& values,
              std::span<const std::uint32_t> rows) const {
    const std::vector<Operand>& operands = stage.node->operands;
    // What each operand reads: a matrix of the block, or for a convolution each point written out.
    std::vector<Matrix> hidden(operands.size());
    std::vector<std::vector<std::vector<Integer>>> images(operands.size());
    for (std::size_t m = 0; m < operands.size(); ++m) {
      const std::size_t source = operands[m].node - from_;
      const LinearMap& map = *operands[m].map;
      if (!map.convolution() && source > 0) hidden[m] = matrix(source, values[source]);
      for (std::size_t i = 0; map.convolution() && i < rows.size(); ++i) {
        std::vector<Integer>& image = images[m].emplace_back(map.columns());
        for (auto& [j, value] : source == 0 ? inputs_.entries(rows[i]) : values[source][i]) {
          image[j] = value;
        }
      }
    }
    Block sums(rows.size());
    Integer product;
    Integer sum;
    for (std::size_t k = 0; k < stage.units.size(); ++k) {
      const std::uint32_t unit = stage.units[k];
      for (std::size_t i = 0; i < rows.size(); ++i) {
        sum = stage.offsets[k];
        for (std::size_t m = 0; m < operands.size(); ++m) {
          const LinearMap& map = *operands[m].map;
          if (map.convolution()) {
            map.kernel_product(product, unit, images[m][i]);
          } else if (operands[m].node == from_) {
            dot(product, map.weights(), unit, inputs_, rows[i]);
          } else {
            dot(product, map.weights(), unit, hidden[m], i);
          }
          mpz_addmul(sum.get_mpz_t(), product.get_mpz_t(), stage.scales[m].get_mpz_t());
        }
        if (sgn(sum) > 0 || (sgn(sum) < 0 && !stage.only_rectified))
          sums[i].emplace_back(unit, sum);
      }
    }
    return sums;
  }

  std::size_t from_;
  const Matrix& inputs_;
  std::vector<Stage> stages_;
  std::size_t block_ = 1;
};

}  // namespace

Matrix evaluate(const Stretch& stretch, const Matrix& inputs, const Indices& rows,
                const Matrix* then) {
  if (stretch.from == stretch.to && then == nullptr) return inputs.select(rows);
  Node last;
  if (then != nullptr) {
    last = {then->rows(), {}, {operand_of(stretch.to, *then)}, zero_row(then->rows())};
  }
  const Evaluation evaluation(stretch, then == nullptr ? nullptr : &last, inputs, rows.size(),
                              false);
  if (const auto narrow = evaluate_narrow(evaluation.stages(), stretch.from, inputs, rows))
    return evaluation.matrix(evaluation.size() - 1, *narrow);
  std::vector<Entries> result(rows.size());
  for_blocks(rows.size(), evaluation.block(), [&](std::size_t begin, std::size_t end) {
    std::ranges::move(evaluation.run({&rows[begin], end - begin}).back(), &result[begin]);
  });
  return evaluation.matrix(evaluation.size() - 1, result);
}

Matrix evaluate(const Stretch& stretch, const Matrix& inputs) {
  return evaluate(stretch, inputs, first_indices(inputs.rows()));
}

std::vector<Matrix> evaluate_nodes(const Graph& graph, const Matrix& inputs, std::uint32_t row) {
  const Evaluation evaluation({graph, 0, graph.size() - 1}, nullptr, inputs, 1, true);
  const std::vector<Block> blocks = evaluation.run({&row, 1});
  std::vector<Matrix> values = {inputs.select({row})};
  for (std::size_t v = 1; v < graph.size(); ++v) values.push_back(evaluation.matrix(v, blocks[v]));
  return values;
}

}  // namespace hullproof_check
