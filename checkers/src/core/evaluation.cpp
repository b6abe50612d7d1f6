// Exact values of a graph.
#include <algorithm>

#include "enclosure.hpp"
#include "resources.hpp"
#include "stage.hpp"

namespace hullproof_check {
namespace {

class Evaluation {
 public:
  /// Unless `whole`, only the units on which the last node depends are evaluated.
  Evaluation(const Stretch& stretch, const Node* last, const Matrix& inputs, std::size_t count,
             bool whole)
      : plan_{stretch.from, inputs, count} {
    const Node first = Input{stretch.inputs()};
    std::vector<const Node*> nodes = {&first};
    for (std::size_t v = stretch.from + 1; v <= stretch.to; ++v) nodes.push_back(&stretch.graph[v]);
    if (last != nullptr) nodes.push_back(last);
    Needs needs(nodes, stretch.from);
    for (std::size_t k = 0; whole && k < nodes.size(); ++k) needs.add_all(stretch.from + k);
    std::vector<Indices> units = needs.closure();
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      plan_.stages.push_back({nodes[k]->width, width_, std::move(units[k]), whole ? 1U : 0U});
      width_ += nodes[k]->width;
      for (const std::size_t source : nodes[k]->visit([](const auto& op) { return op.sources(); }))
        ++plan_.of(source).readers;
    }
    double held = 1;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      Stage& stage = plan_.stages[k];
      nodes[k]->visit([&](const auto& op) { op.prepare(stage, plan_); });
      held += stage.units.size() + stage.scratch;
    }
    // The block's points stay in the cache while the weights pass by.
    block_ = static_cast<std::size_t>(std::clamp(0x1p17 / held, 1.0, 32.0));
    for (const Stage& stage : plan_.stages) {
      const std::size_t points = &stage == &plan_.stages.back() ? count : std::min(count, block_);
      require_room(1.0 * stage.units.size() * points, stage.bits);
    }
  }
  /// The stages refer to each other.
  Evaluation(const Evaluation&) = delete;

  const Stage& stage(std::size_t k) const { return plan_.stages[k]; }

  /// The values of each stage but the first, unless its one reader has taken them.
  std::vector<Block> run(std::span<const std::uint32_t> rows) const {
    Batch batch{plan_, rows, std::vector<Block>(plan_.stages.size())};
    for (std::size_t k = 1; k < plan_.stages.size(); ++k) batch.blocks[k] = stage(k).values(batch);
    return std::move(batch.blocks);
  }

  Matrix last_values(const Indices& rows) {
    const Stage& last = plan_.stages.back();
    Block result(rows.size());
    if (const std::vector<NarrowRun> runs = narrow_runs(); !runs.empty()) {
      for_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
        std::vector<Int128> values(width_);
        for (std::size_t i = begin; i < end; ++i) result[i] = run_narrow(runs, rows[i], values);
      });
    } else {
      for_blocks(rows.size(), block_, [&](std::size_t begin, std::size_t end) {
        std::ranges::move(run({&rows[begin], end - begin}).back(), &result[begin]);
      });
    }
    return last.matrix(result);
  }

 private:
  /// The cascades have thousands of units with a few weights each. Their values are 128-bit
  /// integers, once a bound on every partial sum has shown that none can overflow. Nothing if one
  /// might, or if units have so many weights that a call for each costs little.
  std::vector<NarrowRun> narrow_runs() {
    const std::span<Stage> later = std::span(plan_.stages).subspan(1);
    double sums = 0;
    double products = width_;
    for (const Stage& stage : later) {
      if (!stage.narrow) return {};
      sums += stage.sums;
      products += stage.products;
    }
    // Preparing a weight takes as long as using it some dozens of times.
    if (plan_.points < 32 || products >= std::min(128 * sums, 0x1p24) || plan_.inputs.bits() >= 125)
      return {};
    plan_.stages[0].bound = Integer(1) << plan_.inputs.bits();
    std::vector<NarrowRun> runs;
    for (const Stage& stage : later) {
      if (!runs.emplace_back(stage.narrow())) return {};
    }
    return runs;
  }

  Entries run_narrow(const std::vector<NarrowRun>& runs, std::size_t row,
                     std::vector<Int128>& values) const {
    std::fill_n(values.begin(), stage(0).width, 0);
    for (const auto& [j, value] : plan_.inputs.entries(row)) values[j] = to_machine(value);
    for (const NarrowRun& run : runs) run(values.data());
    Entries output;
    for (const std::uint32_t unit : plan_.stages.back().units) {
      const Int128 value = values[plan_.stages.back().start + unit];
      if (value != 0) output.emplace_back(unit, from_machine(value));
    }
    return output;
  }

  Plan plan_;
  std::size_t width_ = 0;
  std::size_t block_ = 1;
};

}  // namespace

Block Batch::take(std::size_t node) {
  const std::size_t k = node - plan.from;
  if (k > 0 && plan.stages[k].readers == 1) return std::move(blocks[k]);
  if (k > 0) return blocks[k];
  Block block;
  for (const std::uint32_t row : rows) block.push_back(plan.inputs.entries(row));
  return block;
}

Needs::Needs(std::vector<const Node*> nodes, std::size_t from, const Indices* last_units)
    : nodes_(std::move(nodes)), from_(from), whole_(nodes_.size()) {
  for (const Node* node : nodes_) {
    spend(2048 + node->width);
    marks_.emplace_back(node->width);
  }
  whole_.back() = last_units == nullptr;
  whole_.front() = true;
  if (last_units != nullptr) add(from + nodes_.size() - 1, *last_units);
}

void Needs::add(std::size_t node, std::span<const std::uint32_t> units) {
  for (const std::uint32_t unit : units) marks_[node - from_][unit] = true;
}

std::vector<Indices> Needs::closure() {
  std::vector<Indices> units(nodes_.size());
  for (std::size_t k = nodes_.size() - 1; k > 0; --k) {
    for (std::uint32_t unit = 0; unit < nodes_[k]->width; ++unit) {
      if (whole_[k] || marks_[k][unit]) units[k].push_back(unit);
    }
    nodes_[k]->visit([&](const auto& op) { op.mark_needs(units[k], *this); });
  }
  return units;
}

Matrix evaluate(const Stretch& stretch, const Matrix& inputs, const Indices& rows,
                const Matrix* then) {
  if (stretch.from == stretch.to && then == nullptr) return inputs.select(rows);
  if (stretch.is_enclosed()) {
    Middles images = middles_of(enclose(stretch, inputs, rows), stretch.outputs());
    require(images.radius == 0, "the claim needs exact values, and node ", stretch.to, " has none");
    return then == nullptr ? std::move(images.rows) : row_products(images.rows, *then);
  }
  std::optional<Node> last;
  if (then != nullptr)
    last.emplace(Affine{then->rows(), {operand_of(stretch.to, *then)}, zero_row(then->rows())});
  return Evaluation(stretch, last ? &*last : nullptr, inputs, rows.size(), false).last_values(rows);
}

Matrix evaluate(const Stretch& stretch, const Matrix& inputs) {
  return evaluate(stretch, inputs, first_indices(inputs.rows()));
}

std::vector<Matrix> evaluate_nodes(const Graph& graph, const Matrix& inputs, std::uint32_t row) {
  const Evaluation evaluation({graph, 0, graph.size() - 1}, nullptr, inputs, 1, true);
  const std::vector<Block> blocks = evaluation.run({&row, 1});
  std::vector<Matrix> values = {inputs.select({row})};
  for (std::size_t v = 1; v < graph.size(); ++v)
    values.push_back(evaluation.stage(v).matrix(blocks[v]));
  return values;
}

}  // namespace hullproof_check
