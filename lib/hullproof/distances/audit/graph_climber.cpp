// The search of steep_input.cpp without its dense matrices. A few inputs climb side by side, along
// the gradient that the Jacobian's norm would have if each rectifier switched softly.
#include "hullproof/distances/audit/graph_climber.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {
namespace {

/// A weight is loaded once for all of them, and their sums stay in registers.
constexpr Eigen::Index team_size = 6;
/// A column for each unit of a node, and a row for each climber.
using TeamValues = Eigen::Array<double, team_size, Eigen::Dynamic>;
using PerClimber = Eigen::Array<double, team_size, 1>;
/// Two of those, one above the other, which pass through the same weights.
using TeamPairs = Eigen::Array<double, 2 * team_size, Eigen::Dynamic>;
using PairColumn = Eigen::Array<double, 2 * team_size, 1>;

/// The work of all rounds, and of a power iteration: a few seconds, and a fraction of one.
constexpr double climbing_work = 4e8;
constexpr double iteration_work = 3e7;

auto top(auto& pairs) { return pairs.template topRows<team_size>(); }
auto bottom(auto& pairs) { return pairs.template bottomRows<team_size>(); }
PerClimber lengths_of(const TeamValues& values) {
  return values.square().rowwise().sum().sqrt() + 1e-150;
}
TeamValues unit_rows(const TeamValues& values) { return values.colwise() / lengths_of(values); }

}  // namespace

struct GraphClimber::Team {
  TeamValues inputs;
  TeamValues directions;
  /// The gradient of the softened gain.
  TeamValues pulls = {};
  PerClimber gains = PerClimber::Zero();
  PerClimber reaches = PerClimber::Zero();

  void copy(Eigen::Index to, const Team& source, Eigen::Index from) {
    inputs.row(to) = source.inputs.row(from);
    directions.row(to) = source.directions.row(from);
    pulls.row(to) = source.pulls.row(from);
    gains[to] = source.gains[from];
  }
  SteepInput member(Eigen::Index k) const {
    return {inputs.row(k).transpose(), directions.row(k).transpose(), gains[k], reaches[k]};
  }
};

GraphClimber::GraphClimber(const Graph& graph) : graph_(graph) {
  for (const Node& node : graph.nodes()) {
    Eigen::VectorXd& bias = biases_.emplace_back(node.bias.size());
    std::ranges::transform(node.bias, bias.begin(), clamped_double);
    weights_.emplace_back();
    for (const auto& [source, map] : node.operands) {
      Eigen::VectorXd& weights = weights_.back().emplace_back(map.weights().numerators.size());
      for (Eigen::Index k = 0; k < weights.size(); ++k) weights[k] = clamped_double(map.weight(k));
      work_ += map.products();
    }
    // A unit's own arithmetic takes as long as ten products.
    work_ += 10.0 * node.width;
  }
}

/// One step of the power iteration at each input. `reaches` is for the directions as they came.
void GraphClimber::measure(double softness, Team& team) const {
  // Forwards go the values and their rates of change; backwards the gradients and the pulls.
  std::vector<TeamPairs> ahead(graph_.size());
  std::vector<TeamPairs> back(graph_.size());
  for (std::size_t v = 0; v < graph_.size(); ++v)
    back[v] = ahead[v] = TeamPairs::Zero(2 * team_size, graph_[v].width);
  top(ahead[0]) = team.inputs;
  bottom(ahead[0]) = team.directions;
  team.reaches.setConstant(HUGE_VAL);
  for (std::size_t v = 1; v < graph_.size(); ++v) {
    const Node& node = graph_[v];
    if (node.kind == Node::Kind::rectifier) {
      const TeamValues levels = top(ahead[node.source]);
      const TeamValues rates = bottom(ahead[node.source]);
      top(ahead[v]) = levels.max(0);
      bottom(ahead[v]) = (levels > 0).select(rates, 0);
      const TeamValues reach = (levels * rates < 0).select(-levels / rates, HUGE_VAL);
      team.reaches = team.reaches.min(reach.rowwise().minCoeff());
      continue;
    }
    top(ahead[v]).rowwise() = biases_[v].transpose().array();
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      const double* weights = weights_[v][k].data();
      const TeamPairs& from = ahead[node.operands[k].node];
      for (std::size_t i = 0; i < node.width; ++i) {
        PairColumn sum = ahead[v].col(i);
        node.operands[k].map.for_row(
            i, [&](std::size_t j, std::size_t place) { sum += weights[place] * from.col(j); });
        ahead[v].col(i) = sum;
      }
    }
  }
  top(back.back()) = unit_rows(bottom(ahead.back()));
  for (std::size_t v = graph_.last(); v > 0; --v) {
    const Node& node = graph_[v];
    if (node.kind == Node::Kind::rectifier) {
      const TeamValues levels = top(ahead[node.source]);
      const PerClimber width = softness / std::sqrt(node.width) * lengths_of(levels);
      const TeamValues near = levels.colwise() / width;
      const TeamValues switches = bottom(ahead[node.source]) / (1 + near.square()).square();
      top(back[node.source]) += (levels > 0).select(top(back[v]), 0);
      bottom(back[node.source]) +=
          (levels > 0).select(bottom(back[v]), 0) + top(back[v]) * (switches.colwise() / width);
    }
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      const double* weights = weights_[v][k].data();
      TeamPairs& to = back[node.operands[k].node];
      for (std::size_t i = 0; i < node.width; ++i) {
        const PairColumn share = back[v].col(i);
        node.operands[k].map.for_row(
            i, [&](std::size_t j, std::size_t place) { to.col(j) += weights[place] * share; });
      }
    }
  }
  team.pulls = bottom(back[0]);
  team.gains = lengths_of(top(back[0]));
  for (Eigen::Index k = 0; k < team_size; ++k) {
    if (team.gains[k] > 1e-140 && std::isfinite(team.gains[k])) {
      team.directions.row(k) = back[0].row(k) / team.gains[k];
    } else {
      team.gains[k] = 0;
    }
  }
}

SteepInput GraphClimber::find_steep_input(const Budget& budget) const {
  std::mt19937_64 random(budget.seed);
  const auto uniform = [&] { return (random() >> 11) * 0x1p-53; };
  const auto noise = [&]() -> TeamValues {
    return random_matrix(team_size, graph_.inputs(), random);
  };
  const auto magnitudes = [&](double least_power, double most_power) {
    PerClimber values;
    for (double& value : values)
      value = std::pow(10.0, least_power + (most_power - least_power) * uniform());
    return values;
  };
  // Networks are trained on inputs near 1, or on pixels up to 255.
  const auto scattered = [&] {
    return Team{noise().colwise() * magnitudes(-1.5, 2.5), unit_rows(noise())};
  };
  const int rounds = std::clamp(climbing_work / work_, 10.0, 3000.0);
  Team team = scattered();
  measure(1, team);
  Eigen::Index leader = 0;
  team.gains.maxCoeff(&leader);
  SteepInput best = team.member(leader);
  for (int round = 1; round <= rounds && !budget.exhausted(); ++round) {
    const double left = 1 - static_cast<double>(round) / rounds;
    // The first tenth of the rounds only looks for good starts.
    const bool scattering = left > 0.9;
    Team next = scattering ? scattered() : team;
    if (!scattering) {
      const TeamValues moves =
          unit_rows(team.pulls) + unit_rows(noise()).colwise() * magnitudes(-2, 0.5);
      next.inputs += unit_rows(moves).colwise() * (magnitudes(-2, 0) * lengths_of(team.inputs));
    }
    measure(std::pow(0.03, uniform()), next);
    for (Eigen::Index k = 0; k < team_size; ++k) {
      // As in annealing, a move may lose a share of the gain that falls to nothing.
      const double tolerated = scattering ? 0 : 0.3 * left * left * uniform();
      if (next.gains[k] >= (1 - tolerated) * team.gains[k]) team.copy(k, next, k);
      if (next.gains[k] > best.gain) best = next.member(k);
    }
    if (left < 0.7 && round % (rounds / 10) == 0) {
      Eigen::Index last = 0;
      team.gains.minCoeff(&last);
      team.gains.maxCoeff(&leader);
      team.copy(last, team, leader);
    }
  }
  return best;
}

SteepInput GraphClimber::steepest_direction(const Eigen::VectorXd& input,
                                            const Eigen::VectorXd& direction,
                                            const Budget& budget) const {
  Team team{input.transpose().replicate(team_size, 1),
            direction.transpose().replicate(team_size, 1)};
  const double steps = std::clamp(iteration_work / work_, 4.0, 5000.0);
  for (int step = 1;; ++step) {
    const Eigen::VectorXd earlier = team.member(0).direction;
    measure(1, team);
    SteepInput found = team.member(0);
    if (step < steps && !budget.exhausted() && (found.direction - earlier).norm() > 1e-15) continue;
    found.direction = earlier;  // The reach is that of this one.
    return found;
  }
}

}  // namespace hullproof
