#include "hullproof/regions/value_cuts.hpp"

#include "hullproof/engine/lanes.hpp"

namespace hullproof {
namespace {

std::span<const Narrowing> narrowings_at(const Choices<float>& choices, std::size_t node) {
  return node < choices.narrowings.size() ? std::span(choices.narrowings[node])
                                          : std::span<const Narrowing>();
}

/// Where a lane's narrowing of a value is, or belongs.
std::size_t narrowing_place(std::span<const Narrowing> all, std::uint32_t value,
                            std::uint32_t lane) {
  const auto key = [](const Narrowing& own) { return std::pair(own.value, own.lane); };
  return std::ranges::lower_bound(all, std::pair(value, lane), {}, key) - all.begin();
}

/// The bounds of a value of a node's source, as a lane has them.
Narrowing bounds_in_lane(const Bounds& bounds, const Choices<float>& choices, std::size_t node,
                         std::uint32_t value, std::uint32_t lane) {
  const std::span<const Narrowing> all = narrowings_at(choices, node);
  const std::size_t k = narrowing_place(all, value, lane);
  if (k < all.size() && all[k].value == value && all[k].lane == lane) return all[k];
  const Ranges<double> read = bounds.read_by(node);
  return {
      value, lane, read.lower[value], read.upper[value],
      read.outlines != nullptr ? std::make_shared<const Outline>(read.outlines[value]) : nullptr};
}

/// A tuned line loses little on the side where the hull touches the curve.
float cost_of(const Outline& outline, bool above) {
  return static_cast<float>(outline.gaps[above ? 1 : 0] + outline.gap() / 8);
}

}  // namespace

std::pair<Place, double> ValueCut::in_proof(const FloatProblem& problem) const {
  if (!std::isnan(level)) return {member, level};
  const Nonlinear& own = *problem[member.node].nonlinear;
  return {{static_cast<std::uint32_t>(problem.bounded_node(own.source)),
           static_cast<std::uint32_t>(own.windows[member.unit])},
          at};
}

ValueCut cut_at(const FloatProblem& problem, const Bounds& bounds, const Choices<float>& choices,
                Place member, std::size_t lane, float score) {
  const EnclosedOperation& own = *problem[member.node].enclosed;
  const Narrowing t = bounds_in_lane(bounds, choices, member.node, own.windows[member.unit], lane);
  const auto [at, level] = own.parting(t.lower, t.upper, t.outline.get());
  return {member, -1,
          at,     level.value_or(NAN),
          0,      static_cast<float>(6 * score / (t.upper - t.lower + 1e-30))};
}

void add_cut(const FloatProblem& problem, const Bounds& bounds, const Listing& listing,
             const ValueCut& cut, std::size_t lane, Choices<float>& choices) {
  const Nonlinear& own = *problem[cut.member.node].nonlinear;
  const auto value = static_cast<std::uint32_t>(own.windows[cut.member.unit]);
  choices.cuts.push_back({static_cast<std::uint32_t>(own.source), value,
                          static_cast<std::uint32_t>(lane), cut.side, cut.at, cut.multiplier});
  const bool of_level = !std::isnan(cut.level);
  for (std::size_t v = own.source + 1; v < problem.top(); ++v) {
    const FloatNode& reader = problem[v];
    if (reader.enclosed == nullptr || reader.enclosed->source != own.source) continue;
    if (of_level && v != cut.member.node) continue;
    if (reader.outlined != nullptr &&
        static_cast<std::size_t>(listing.of(problem, v)[value]) >= choices.size())
      continue;
    Narrowing t = bounds_in_lane(bounds, choices, v, value, lane);
    (cut.side > 0 ? t.lower : t.upper) = std::clamp(cut.at, t.lower, t.upper);
    if (t.outline) {
      std::array<double, 4> ends = t.outline->bounds;
      const std::size_t low = of_level ? 2 : 0;
      ends[low + (cut.side > 0 ? 0 : 1)] =
          std::clamp(of_level ? cut.level : cut.at, ends[low], ends[low + 1]);
      t.outline = std::make_shared<const Outline>(reader.outlined->outline(ends));
    }
    choices.narrowings.resize(std::max(choices.narrowings.size(), v + 1));
    std::vector<Narrowing>& all = choices.narrowings[v];
    const auto place = all.begin() + narrowing_place(all, value, lane);
    if (place != all.end() && place->value == value && place->lane == lane) {
      *place = std::move(t);
    } else {
      all.insert(place, std::move(t));
    }
  }
}

void score_cuts(const FloatProblem& problem, const Bounds& bounds, const Choices<float>& choices,
                std::size_t node, const Batch<float>& coefficients, CutScores& result) {
  const Nonlinear& own = *problem[node].nonlinear;
  const Ranges<double> read = bounds.read_by(node);
  const std::vector<double> gaps = bounds.gaps(node);
  result.scores.reset(problem[own.source].width, coefficients.lanes());
  result.members.resize(problem[own.source].width);
  for (std::size_t i = 0; i < own.windows.size(); ++i) {
    const auto c = lanes_of(coefficients[i]);
    for (std::size_t m = own.windows.first(i); m < own.windows.first(i + 1); ++m) {
      if (!coefficients.is_on(i) || !(gaps[m] > 0)) continue;
      result.members[own.windows[m]] = m;
      auto score = lanes_of(result.scores.edit(own.windows[m]));
      if (read.outlines == nullptr) {
        score += c.abs() * static_cast<float>(gaps[m] / 2);
      } else {
        score = c.max(0) * cost_of(read.outlines[i], false) -
                c.min(0) * cost_of(read.outlines[i], true);
      }
    }
  }
  for (const Narrowing& t : narrowings_at(choices, node)) {
    if (!result.scores.is_on(t.value)) continue;
    float& score = result.scores.row(t.value)[t.lane];
    if (t.outline) {
      const float c = coefficients[t.value][t.lane];
      score = std::abs(c) * cost_of(*t.outline, c < 0);
    } else {
      score *=
          static_cast<float>((t.upper - t.lower) / (read.upper[t.value] - read.lower[t.value]));
    }
  }
}

}  // namespace hullproof
