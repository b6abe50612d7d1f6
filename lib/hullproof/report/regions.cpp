// On a cell of the layers so far, each unit of the next layer is an affine form of the plane, and
// its zero line cuts the cell in two. All is in homogeneous integers: a form (a, b, c) has the sign
// of ax + by + cw at the corner (x, y, w), w > 0, and two lines meet in their cross product. So a
// corner never has more digits than two forms, however often its cell was cut.
#include "hullproof/report/regions.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "hullproof/model/pieces.hpp"
#include "hullproof/model/rewriting.hpp"

namespace hullproof {
namespace {

using Form = std::array<Integer, 3>;

struct Corner {
  Form place;
  /// The line of the edge to the next corner.
  Form edge;
};

using Cell = std::vector<Corner>;

int sign_at(const Form& form, const Form& place) {
  return sgn(Integer(form[0] * place[0] + form[1] * place[1] + form[2] * place[2]));
}

Form meeting_of(const Form& p, const Form& q) {
  Form place = {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
  if (place[2] < 0) place = {-place[0], -place[1], -place[2]};
  return place;
}

bool reaches(const Cell& cell, const Form& form, int sign) {
  return std::ranges::any_of(
      cell, [&](const Corner& corner) { return sign_at(form, corner.place) == sign; });
}

/// The part of a cell where sign · form ≥ 0; the cell reaches that sign.
Cell side_of(const Cell& cell, const Form& form, int sign) {
  Cell part;
  for (std::size_t k = 0; k < cell.size(); ++k) {
    const int here = sign * sign_at(form, cell[k].place);
    const int next = sign * sign_at(form, cell[(k + 1) % cell.size()].place);
    if (here >= 0) part.push_back({cell[k].place, here == 0 && next < 0 ? form : cell[k].edge});
    if (here * next < 0)
      part.push_back({meeting_of(form, cell[k].edge), here > 0 ? form : cell[k].edge});
  }
  return part;
}

Spot spot_at(const Form& place) {
  return {fraction(place[0], place[2]), fraction(place[1], place[2])};
}

Outline outline_of(const Cell& cell) {
  Outline outline;
  for (const Corner& corner : cell) outline.push_back(spot_at(corner.place));
  return outline;
}

Cell cell_of(const Window& window) {
  const auto upright = [](const Rational& x) { return Form{x.get_den(), 0, -x.get_num()}; };
  const auto level = [](const Rational& y) { return Form{0, y.get_den(), -y.get_num()}; };
  const std::array edges = {level(window.y.low), upright(window.x.high), level(window.y.high),
                            upright(window.x.low)};
  Cell cell;
  for (std::size_t k = 0; k < 4; ++k)
    cell.push_back({meeting_of(edges[(k + 3) % 4], edges[k]), edges[k]});
  return cell;
}

/// A layer's outputs on a cell, over one positive denominator.
struct Forms {
  std::vector<Form> numerators;
  Integer denominator;
};

class RegionSearch {
 public:
  struct TooMany {};

  RegionSearch(const Network& network, std::size_t most_cells, const Budget& budget)
      : network_(without_unread_units(network)), most_cells_(most_cells), budget_(budget) {
    for (const Layer& layer : network_.layers) {
      Vector values;
      for (const Unit& unit : layer.units) {
        for (const Term& term : unit.terms) values.push_back(term.weight);
        values.push_back(unit.bias);
      }
      weights_.push_back(over_common_denominator(values));
    }
    regions.answers.resize(std::max<std::size_t>(2, network_.outputs()));
  }

  void enter(std::size_t depth, const Cell& cell, const Forms& inputs) {
    budget_.poll();
    if (depth == network_.layers.size()) return finish(cell, inputs.numerators);
    const Layer& layer = network_.layers[depth];
    const Forms levels = levels_of(depth, inputs);
    if (layer.activation == Activation::linear) return enter(depth + 1, cell, levels);
    std::vector<std::size_t> units(layer.units.size());
    std::iota(units.begin(), units.end(), 0);
    cut(depth, cell, levels, units, std::vector<bool>(units.size()));
  }

  Regions regions;

 private:
  void charge(std::size_t products) {
    products_ += products;
    if (products_ > 5000 * most_cells_ || regions.cells.size() > most_cells_) throw TooMany();
  }

  Forms levels_of(std::size_t depth, const Forms& inputs) {
    const ScaledVector& weights = weights_[depth];
    if (depth > 0) charge(weights.numerators.size());
    Forms levels{{}, inputs.denominator * weights.denominator};
    auto weight = weights.numerators.begin();
    for (const Unit& unit : network_.layers[depth].units) {
      Form& sum = levels.numerators.emplace_back();
      for (const Term& term : unit.terms) {
        for (std::size_t j = 0; j < 3; ++j) {
          mpz_addmul(sum[j].get_mpz_t(), weight->get_mpz_t(),
                     inputs.numerators[term.input][j].get_mpz_t());
        }
        ++weight;
      }
      sum[2] += *weight++ * inputs.denominator;
    }
    return levels;
  }

  /// `positive` has the signs on the cell of all units but the `open` ones.
  void cut(std::size_t depth, const Cell& cell, const Forms& levels, std::vector<std::size_t> open,
           std::vector<bool> positive) {
    charge(4 * cell.size() * open.size());
    std::erase_if(open, [&](std::size_t unit) {
      positive[unit] = reaches(cell, levels.numerators[unit], 1);
      return !positive[unit] || !reaches(cell, levels.numerators[unit], -1);
    });
    if (!open.empty()) {
      // Cutting by the middle unit keeps the recursion shallow where the lines are parallel.
      const Form& line = levels.numerators[open[open.size() / 2]];
      for (const int sign : {1, -1}) cut(depth, side_of(cell, line, sign), levels, open, positive);
      return;
    }
    const Rational below = activation_slope(network_.layers[depth], -1);
    Forms outputs = levels;
    outputs.denominator *= below.get_den();
    for (std::size_t unit = 0; unit < positive.size(); ++unit) {
      for (Integer& entry : outputs.numerators[unit])
        entry *= positive[unit] ? below.get_den() : below.get_num();
    }
    enter(depth + 1, cell, outputs);
  }

  void finish(const Cell& cell, std::vector<Form> outputs) {
    if (outputs.size() == 1) outputs.insert(outputs.begin(), Form{});
    regions.cells.push_back(outline_of(cell));
    for (std::size_t winner = 0; winner < outputs.size(); ++winner)
      claim_area(cell, outputs, winner);
  }

  void claim_area(Cell area, const std::vector<Form>& outputs, std::size_t winner) {
    std::vector<Form> leads;
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      charge(8 * area.size());
      const Form lead = {outputs[winner][0] - outputs[k][0], outputs[winner][1] - outputs[k][1],
                         outputs[winner][2] - outputs[k][2]};
      if (lead == Form{} && k >= winner) continue;
      if (!reaches(area, lead, 1)) return;
      area = side_of(area, lead, 1);
      leads.push_back(lead);
    }
    regions.answers[winner].push_back(outline_of(area));
    for (std::size_t k = 0; k < area.size(); ++k) {
      const Form& from = area[k].place;
      const Form& to = area[(k + 1) % area.size()].place;
      const auto ties = [&](const Form& lead) {
        return sign_at(lead, from) == 0 && sign_at(lead, to) == 0;
      };
      if (std::ranges::any_of(leads, ties))
        regions.boundary.push_back({spot_at(from), spot_at(to)});
    }
  }

  Network network_;
  /// Of each layer, unit after unit, each unit's weights followed by its bias.
  std::vector<ScaledVector> weights_;
  std::size_t most_cells_;
  std::size_t products_ = 0;
  const Budget& budget_;
};

}  // namespace

std::optional<Regions> linear_regions(const Network& network, const Plane& plane,
                                      const Window& window, std::size_t most_cells,
                                      const Budget& budget) {
  const Coordinates frame(std::vector<Vector>{plane.first, plane.second, plane.origin});
  Forms inputs{{}, frame.denominator()};
  for (std::size_t j = 0; j < frame.dimensions(); ++j) {
    inputs.numerators.push_back(
        {frame.numerator(0, j), frame.numerator(1, j), frame.numerator(2, j)});
  }
  RegionSearch search(network, most_cells, budget);
  try {
    search.enter(0, cell_of(window), inputs);
  } catch (const RegionSearch::TooMany&) {
    return std::nullopt;
  }
  if (search.regions.cells.size() > most_cells) return std::nullopt;
  return std::move(search.regions);
}

}  // namespace hullproof
