#include "split_tree.hpp"

#include <algorithm>

#include "exact_bounds.hpp"
#include "grid_bounds.hpp"
#include "pair_leaf.hpp"
#include "resources.hpp"
#include "step_text.hpp"

namespace hullproof_check {
namespace {

/// A part of the region, and the cases that are still to be ruled out there.
template <class Bounds>
struct Branch {
  Bounds bounds;
  Indices open;
  std::shared_ptr<const std::vector<Place>> listed;
};

/// A branch that is left to a later piece.
template <class Bounds>
using Handed = std::vector<std::pair<std::size_t, Branch<Bounds>>>;

template <class Bounds>
class Piece {
 public:
  Piece(const Problem& problem, std::size_t pieces, Branch<Bounds> root)
      : problem_(problem), graph_(problem.graph), pieces_(pieces) {
    pending_.push_back(std::move(root));
  }

  Handed<Bounds> run(std::string_view text) {
    for (std::size_t position = 0; !pending_.empty(); ++position) {
      require(!text.empty(), "it ends before all cases are closed");
      const std::string_view token = take_token(text);
      try {
        step(token[0], token.substr(1), pending_.back());
      } catch (const std::runtime_error& error) {
        reject("token ", position, ", ", quote(token.substr(0, 24)), ": ", error.what());
      }
      while (!pending_.empty() && pending_.back().open.empty()) pending_.pop_back();
    }
    require(text.empty(), "it goes on after all cases are closed");
    return std::move(handed_);
  }

 private:
  void step(char letter, std::string_view rest, Branch<Bounds>& branch) {
    Bounds& bounds = branch.bounds;
    if constexpr (std::same_as<Bounds, GridBounds>) {
      if (problem_.pairs != nullptr && (letter == 'd' || letter == 'g')) {
        problem_.pairs->close(letter, rest, bounds);
        return branch.open.clear();
      }
    }
    require(problem_.pairs == nullptr || std::string_view("mfnce").find(letter) == rest.npos,
            "it has no use in a proof about pairs");
    switch (letter) {
      case 'i':
        for (const std::size_t v = parse_index(rest, graph_.size() - 1); bounds.bounded() <= v;) {
          bounds.bound_next();
        }
        return;
      case 't':
        return tighten(rest, Which::either_sign, bounds);
      case 'u':
        return tighten(rest, Which::positive, bounds);
      case 'w':
        require(problem_.version >= 3, "it is of a later version");
        require(!rest.empty(), "it names no node");
        return tighten(rest, Which::all, bounds);
      case 'x': {
        require(problem_.version >= 3, "it is of a later version");
        auto [node, ends] = parse_ends(rest, graph_, bounds.bounded());
        require_own_bounds(node);
        return bounds.tighten(node, std::move(ends));
      }
      case 'a':
      case 'b':
      case 'A':
      case 'B': {
        const Step step = parse_bound_step(rest, letter == 'a' || letter == 'A' ? 1 : -1, problem_,
                                           bounds.bounded(), *branch.listed);
        require_own_bounds(step.node);
        if (letter == 'a' || letter == 'b') return bounds.tighten(step);
        require(bounds.crosses(step), "the bounds do not cross");
        return branch.open.clear();
      }
      case 'l': {
        auto listed = std::make_shared<std::vector<Place>>(metered(*branch.listed));
        rest.empty() ? listed->clear() : parse_places(rest, problem_, *listed);
        branch.listed = std::move(listed);
        return;
      }
      case 's':
        return split(parse_place(rest, graph_, bounds.bounded()), 0);
      case 'h':
        return split(parse_place(rest, graph_, bounds.bounded()), std::nullopt);
      case 'v': {
        const auto [place, cut] = parse_cut(rest, graph_, bounds.bounded());
        return split(place, cut);
      }
      case 'm':
        return split_window(parse_choice(rest, problem_, bounds.bounded()));
      case 'f': {
        const std::uint32_t k = parse_index(rest, problem_.cases.size());
        require(std::erase(branch.open, k) == 1, "the case is not open");
        copy_branch().open = {k};
        return;
      }
      case 'p':
        require_room(bounds.bytes() * (handed_.size() + 1) / 64, 1);
        handed_.emplace_back(parse_index(rest, pieces_), std::move(branch));
        return pending_.pop_back();
      case 'n':
      case 'c':
      case 'e':
        return use_case(letter, rest, branch);
      default:
        reject("it is unknown");
    }
  }

  void require_own_bounds(std::size_t node) const {
    require(!graph_[node].follows, "node ", node, " has no bounds of its own");
  }

  void tighten(std::string_view rest, Which which, Bounds& bounds) const {
    const auto tighten_node = [&](std::size_t node) {
      spend(64.0 + graph_[node].width);
      bounds.tighten(node, ends_among(bounds.of(node).ends, which));
    };
    if (!rest.empty()) {
      const std::size_t node = parse_index(rest, bounds.bounded());
      require_own_bounds(node);
      return tighten_node(node);
    }
    for (std::size_t v = 1; v < bounds.bounded(); ++v) {
      const Rectifier* rectifier = graph_[v].template as<Rectifier>();
      if (rectifier != nullptr && graph_[rectifier->source].template as<Affine>())
        tighten_node(rectifier->source);
    }
  }

  Branch<Bounds>& copy_branch() {
    const double bytes = pending_.back().bounds.bytes() + 4.0 * pending_.back().open.size();
    spend(bytes / 64);
    require_room(bytes * pending_.size() / 64, 1);
    return pending_.emplace_back(Branch<Bounds>(pending_.back()));
  }

  /// The lower side comes first.
  void split(Place place, const std::optional<Rational>& at) {
    require_own_bounds(place.node);
    if (problem_.pairs != nullptr) {
      require(problem_.pairs->may_split(), "a lower bound on distances cannot be pieced together");
      require(place.node == 0, "a proof about pairs splits only inputs");
    }
    copy_branch().bounds.split(place, at, false);
    pending_[pending_.size() - 2].bounds.split(place, at, true);
  }

  /// The branch in which the member wins comes first.
  void split_window(Place member) {
    const Largest* node = graph_[member.node].template as<Largest>();
    if (node == nullptr) reject("node ", member.node, " has no windows");
    std::vector<bool>& if_it_wins = copy_branch().bounds.dropped.by_node[member.node];
    node->split(member.unit, if_it_wins,
                pending_[pending_.size() - 2].bounds.dropped.by_node[member.node]);
  }

  /// Where the case holds, the form is at most 0, and below 0 if a strict inequality has weight.
  void use_case(char letter, std::string_view rest, Branch<Bounds>& branch) {
    require(branch.bounds.bounded() + 1 == graph_.size(), "the output has no bounds yet");
    const auto [k, step] = parse_case_step(rest, problem_, *branch.listed);
    require(std::ranges::count(metered(branch.open), k) == 1, "the case is not open");
    if (letter == 'n') {
      require(branch.open.size() == 1, "another case is open too");
      return branch.bounds.narrow(step);
    }
    bool strict = false;
    for (std::size_t i = 0; i < step.weights.size(); ++i) {
      strict = strict || (step.weights[i] > 0 && problem_.cases.strict[step.first + i]);
    }
    const int sign =
        letter == 'e' ? branch.bounds.exact_sign_of_least(step) : branch.bounds.sign_of_least(step);
    require(sign > 0 || (sign == 0 && strict), "the lower bound of the form is ",
            sign < 0 ? "negative" : "0");
    std::erase(branch.open, k);
  }

  const Problem& problem_;
  const Graph& graph_;
  std::size_t pieces_;
  /// The branch at work is the last.
  std::vector<Branch<Bounds>> pending_;
  Handed<Bounds> handed_;
};

/// Pieces that do not wait for each other run side by side.
template <class Bounds>
void replay_pieces(const Problem& problem, Bounds root,
                   const std::vector<std::string_view>& pieces) {
  Handed<Bounds> ready;
  ready.emplace_back(0, Branch<Bounds>{std::move(root), first_indices(problem.cases.size()),
                                       std::make_shared<const std::vector<Place>>()});
  std::vector<bool> used(pieces.size());
  while (!ready.empty()) {
    for (const auto& waiting : ready) {
      require(!used[waiting.first], "piece ", waiting.first, " is used twice");
      used[waiting.first] = true;
    }
    std::vector<Handed<Bounds>> handed(ready.size());
    std::atomic<double> bytes = 0;
    for_blocks(ready.size(), 1, [&](std::size_t k, std::size_t /*end*/) {
      handed[k] = within(words("piece ", ready[k].first), [&] {
        return Piece<Bounds>(problem, pieces.size(), std::move(ready[k].second))
            .run(pieces[ready[k].first]);
      });
      for (const auto& waiting : handed[k])
        require_room((bytes += waiting.second.bounds.bytes()) / 64, 1);
    });
    ready.clear();
    for (Handed<Bounds>& some : handed) std::ranges::move(some, std::back_inserter(ready));
  }
  require(std::count(used.begin(), used.end(), false) == 0, "a piece is not used");
}

}  // namespace

void replay_proof(const Problem& problem, const std::optional<Grid>& grid,
                  const std::vector<std::string_view>& pieces) {
  require(!pieces.empty(), "there is no proof");
  if (problem.floats) {
    const Rational huge = problem.floats->huge();
    const Rational least = -huge;
    for (const Interval& side : problem.region.box) {
      require(least < side.lower && side.upper < huge, "an input may overflow");
    }
  }
  // A token of a few bytes stands for many products.
  for (const std::string_view piece : pieces) grant(0x1p18 * piece.size());
  if (grid) return replay_pieces(problem, GridBounds(problem, *grid), pieces);
  replay_pieces(problem, ExactBounds(problem), pieces);
}

std::optional<Grid> read_grid(const Object& claim, const Graph& graph, Grids& known) {
  if (!claim.has("grid")) return std::nullopt;
  return known.of(graph, static_cast<int>(claim.count("grid", 0, 1000)));
}

}  // namespace hullproof_check
