// What a certificate gives, and what its claims have proved so far.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "enclosure.hpp"
#include "grid.hpp"
#include "pair_ratios.hpp"
#include "points.hpp"
#include "ranges.hpp"

namespace hullproof_check {

struct Facts {
  std::size_t version = 1;
  std::optional<Points> given_points;
  /// From `graph`, or from `network`, which gives the layers too.
  Graph given_graph;
  std::vector<Layer> given_layers;

  /// By depth: the number of parts of each class in the latest decomposition.
  std::map<std::size_t, std::vector<std::size_t>> parts;
  /// By class: no DCHD has fewer parts in it.
  std::map<std::size_t, std::size_t> fewest_parts;
  bool classifies = false;
  /// Whether a `region` is about float runs, and whether a `counterexample` is about one that
  /// starts by changing its input.
  std::atomic<bool> covers_runs = false;
  bool rounds_an_input = false;
  /// By layer: bounds on the eigenvalues of its Gram matrix.
  std::map<std::size_t, Interval> eigenvalues;
  /// By layer, once its Gram matrix has been formed.
  std::map<std::size_t, bool> two_sided;
  /// By layer: whether `gram` found it orthogonal and bidirectional.
  std::map<std::size_t, bool> orthogonal;
  /// The square of a Lipschitz bound of the whole network.
  std::optional<Rational> squared_lipschitz;
  /// By node and operand: a bound on the norm of its map.
  std::map<std::pair<std::size_t, std::size_t>, Rational> norms;
  /// By node: a bound on |Δz|/|Δx|, from the network's input to its values.
  std::map<std::size_t, Rational> stretches = {{0, 1}};
  /// By node: a lower bound on |Δz|²/|Δx|², likewise.
  std::map<std::size_t, Rational> shares = {{0, 1}};
  Grids grids;
  /// The graph without its biases, once a claim has asked for it.
  std::once_flag has_changes;
  Graph changes;
  Grids change_grids;

  const Points& points() const {
    if (!given_points) reject("the certificate has no points");
    return *given_points;
  }
  const Graph& graph() const {
    require(!given_graph.empty(), "the certificate has no network");
    return given_graph;
  }
  std::span<const Layer> layers() const {
    require(!given_layers.empty(), given_graph.empty() ? "the certificate has no network"
                                                       : "the claim is about layers, not a graph");
    return given_layers;
  }

  /// A depth counts layers, or in a graph it is a node. Depth 0 is the input.
  std::size_t deepest() const;
  /// A claim's optional `depth`.
  std::size_t depth_of(const Object& claim) const {
    return claim.has("depth") ? claim.count("depth", 0, deepest()) : 0;
  }
  Stretch between(std::size_t from, std::size_t to) const;
  Stretch network() const { return between(0, deepest()); }
  /// "layers 0 to 2", or "nodes 1 to 3".
  std::string name_between(std::size_t from, std::size_t to) const;

  std::size_t width_at(std::size_t depth) const;
  Matrix images(std::size_t depth, const Indices& rows) const;
  /// Of all points, if that depth is enclosed, and else null.
  const Middles* enclosed_images(std::size_t depth) const;
  /// The range of weights · z on the images of some rows.
  Range range_at(std::size_t depth, const Indices& rows, const Matrix& weights) const;

  /// The same for the text of a claim's `weights`, if that claim is about all points. Where the
  /// images are too many to keep, one pass through the network serves all such claims at a depth.
  std::optional<Range> shared_range(std::size_t depth, const Indices& rows,
                                    std::string_view weights) const;

  /// The matrix A of a layer whose Gram matrix is AᵀA. Records whether the layer is two-sided.
  Matrix gram_factor(std::size_t layer);
  /// For a statement about that matrix: says so if it holds one unit of each pair.
  std::string name_gram_factor(std::size_t layer) const;
  void record_eigenvalues(std::size_t layer, const Interval& bounds);
  void record_lipschitz(const Rational& square);

  /// The images of all points at the depth that is asked for again and again.
  struct Kept {
    std::size_t depth = 0;
    std::size_t rows_asked = 0;
    std::optional<Matrix> images = {};
  };
  mutable Kept kept;
  /// For the last enclosed depth that was asked for.
  mutable std::optional<std::pair<std::size_t, Middles>> kept_middles;

  /// The weights of the claims at one depth, and their values at all points: a column for each.
  struct Normals {
    std::set<std::string_view> texts;
    std::optional<Matrix> values;
  };
  mutable std::map<std::size_t, Normals> normals;
};

}  // namespace hullproof_check
