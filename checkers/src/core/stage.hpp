// A graph made ready for exact evaluation. Points pass through all nodes in small blocks.
#pragma once

#include <functional>
#include <span>

#include "graph.hpp"

namespace hullproof_check {

/// The numerators of one node, for each point of a block.
using Block = std::vector<Entries>;
struct Batch;
/// Computes a stage at one point, among the 128-bit values of all stages.
using NarrowRun = std::function<void(Int128* values)>;

/// A node made ready for inputs over a known denominator.
struct Stage {
  std::size_t width;
  /// Its place among the values of all stages.
  std::size_t start;
  /// Only these are evaluated. The others are left 0, and are read with weight 0 only.
  Indices units = {};
  /// The operands that read it, and the caller if that does.
  std::size_t readers = 0;
  /// Its one reader is a rectifier, so that negative values need not be stored.
  bool only_rectified = false;

  // The operation sets the rest.
  Integer denominator = 1;
  std::size_t bits = 0;
  /// For each point: the numbers that it holds beside its units, its sums, and their terms.
  double scratch = 0;
  double sums = 0;
  double products = 0;
  std::function<Block(Batch&)> values = {};
  /// An optional shortcut, which is asked for in the order of the stages. It sets `bound` on the
  /// magnitudes of the numerators, and gives no run if one might not fit.
  std::function<NarrowRun()> narrow = {};
  Integer bound = 0;

  Matrix matrix(const Block& block) const { return {block, width, denominator}; }
};

struct Plan {
  /// The node whose values are the inputs, and which is the first stage.
  std::size_t from;
  const Matrix& inputs;
  std::size_t points;
  std::vector<Stage> stages = {};

  Stage& of(std::size_t node) { return stages[node - from]; }
};

/// Some rows of the inputs, and their values at the later stages so far.
struct Batch {
  const Plan& plan;
  std::span<const std::uint32_t> rows;
  std::vector<Block> blocks;

  const Block& of(std::size_t node) const { return blocks[node - plan.from]; }
  /// The same for any stage, as the reader's own.
  Block take(std::size_t node);
};

/// The units on which some others depend, among the nodes from `from` on.
class Needs {
 public:
  /// The first node is needed whole, and so is the last unless some of its units are given.
  Needs(std::vector<const Node*> nodes, std::size_t from, const Indices* last_units = nullptr);

  void add(std::size_t node, std::span<const std::uint32_t> units);
  void add_all(std::size_t node) { whole_[node - from_] = true; }
  bool has_all(std::size_t node) const { return whole_[node - from_]; }
  /// For each node but the first, the units that were added and all that those need.
  std::vector<Indices> closure();

 private:
  std::vector<const Node*> nodes_;
  std::size_t from_;
  std::vector<bool> whole_;
  std::vector<std::vector<bool>> marks_;
};

}  // namespace hullproof_check
