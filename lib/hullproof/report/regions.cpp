// On a cell of the nodes so far, the rivals for each value of the next maximum are affine forms of
// the plane, and the line on which two of them tie cuts the cell in two. All is in homogeneous
// integers: a form (a, b, c) has the sign of ax + by + cw at the corner (x, y, w), w > 0, and two
// lines meet in their cross product. So a corner never has more digits than two forms, however
// often its cell was cut.
#include "hullproof/report/regions.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace hullproof {
namespace {

/// The work that is allowed for each cell: a second or so for the few thousand of a figure.
constexpr std::size_t products_a_cell = 5000;
/// Each is a level of the recursion, which must fit on a thread's stack.
constexpr std::ptrdiff_t most_maxima = 2000;

using Form = std::array<Integer, 3>;

struct Corner {
  Form place;
  /// The line of the edge to the next corner.
  Form edge;
};

using Cell = std::vector<Corner>;

int sign_at(const Form& form, const Form& place) {
  thread_local Integer value;
  value = 0;
  for (std::size_t c = 0; c < 3; ++c)
    mpz_addmul(value.get_mpz_t(), form[c].get_mpz_t(), place[c].get_mpz_t());
  return sgn(value);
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

Polyline outline_of(const Cell& cell) {
  Polyline outline;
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

/// A node's values on a cell, over one positive denominator.
struct Forms {
  std::vector<Form> numerators;
  Integer denominator;
};

class CellSearch {
 public:
  struct TooMany {};

  CellSearch(const Graph& graph, Forms inputs, std::size_t most_cells, const Budget& budget)
      : graph_(graph), forms_(graph.size()), most_cells_(most_cells), budget_(budget) {
    forms_[0] = std::move(inputs);
    for (const Node& node : graph.nodes()) {
      const auto* sum = node.as<Affine>();
      biases_.push_back(sum != nullptr ? over_common_denominator(sum->bias) : ScaledVector());
    }
    regions.answers.resize(std::max<std::size_t>(2, graph.outputs()));
  }

  /// The nodes before `v` have their forms on this cell.
  void enter(std::size_t v, const Cell& cell) {
    budget_.poll();
    for (; v < graph_.size() && graph_[v].as<Affine>() != nullptr; ++v) forms_[v] = sum_at(v);
    if (v == graph_.size()) return finish(cell, forms_.back().numerators);
    std::vector<std::size_t> units(graph_[v].width);
    std::iota(units.begin(), units.end(), 0);
    cut(v, cell, units, std::vector<const Form*>(units.size()));
  }

  LinearRegions regions;

 private:
  void charge(std::size_t products) {
    products_ += products;
    regions.effort =
        std::max<double>(1.0 * products_ / products_a_cell, regions.cells.size()) / most_cells_;
    if (regions.effort > 1) throw TooMany();
  }

  Forms sum_at(std::size_t v) {
    const Node& node = graph_[v];
    const ScaledVector& bias = biases_[v];
    Forms sums{std::vector<Form>(node.width), bias.denominator};
    for (const auto& [source, map] : node.operands()) {
      // The first node is worked out once, for all cells.
      if (v > 1) charge(map.products() + node.width);
      sums.denominator =
          lcm(sums.denominator, forms_[source].denominator * map.weights().denominator());
    }
    for (const auto& [source, map] : node.operands()) {
      const Forms& inputs = forms_[source];
      const Weights& weights = map.weights();
      const Integer scale = sums.denominator / (inputs.denominator * weights.denominator());
      std::vector<char> is_off;
      for (const Form& input : inputs.numerators)
        is_off.push_back(static_cast<char>(input[0] == 0 && input[1] == 0 && input[2] == 0));
      Form sum;
      for (std::size_t i = 0; i < node.width; ++i) {
        sum.fill(0);
        map.for_row(i, [&](std::size_t j, std::size_t k) {
          for (std::size_t c = 0; c < 3 && is_off[j] == 0; ++c)
            weights.add_multiple(sum[c], k, inputs.numerators[j][c]);
        });
        for (std::size_t c = 0; c < 3; ++c)
          mpz_addmul(sums.numerators[i][c].get_mpz_t(), scale.get_mpz_t(), sum[c].get_mpz_t());
      }
    }
    const Integer scale = sums.denominator / bias.denominator;
    for (std::size_t i = 0; i < node.width; ++i)
      sums.numerators[i][2] += scale * bias.numerators[i];
    return sums;
  }

  /// Leaves the form of a value in `best`, which is null for 0, or else gives a line to cut by.
  static std::optional<Form> contest(const Maximum& own, std::size_t value, const Forms& levels,
                                     const Cell& cell, const Form*& best) {
    std::size_t m = own.windows.first(value);
    best = own.with_zero() ? nullptr : &levels.numerators[own.windows[m++]];
    for (; m < own.windows.first(value + 1); ++m) {
      const Form& rival = levels.numerators[own.windows[m]];
      Form difference;
      for (std::size_t c = 0; c < 3 && best != nullptr; ++c) difference[c] = rival[c] - (*best)[c];
      const Form& lead = best != nullptr ? difference : rival;
      if (!reaches(cell, lead, 1)) continue;
      if (reaches(cell, lead, -1)) return lead;
      best = &rival;
    }
    return std::nullopt;
  }

  /// `winners` has the forms on the cell of all values of node `v` but the `open` ones.
  void cut(std::size_t v, const Cell& cell, std::vector<std::size_t> open,
           std::vector<const Form*> winners) {
    const Maximum& own = *graph_[v].as<Maximum>();
    const Forms& levels = forms_[own.source];
    charge(4 * cell.size() * open.size() * own.windows.members() / own.windows.size());
    std::erase_if(
        open, [&](std::size_t unit) { return !contest(own, unit, levels, cell, winners[unit]); });
    if (!open.empty()) {
      // Cutting by the middle unit keeps the recursion shallow where the lines are parallel.
      const std::size_t unit = open[open.size() / 2];
      const Form line = contest(own, unit, levels, cell, winners[unit]).value();
      for (const int sign : {1, -1}) cut(v, side_of(cell, line, sign), open, winners);
      return;
    }
    forms_[v] = {std::vector<Form>(winners.size()), levels.denominator};
    for (std::size_t unit = 0; unit < winners.size(); ++unit) {
      if (winners[unit] != nullptr) forms_[v].numerators[unit] = *winners[unit];
    }
    enter(v + 1, cell);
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

  const Graph& graph_;
  std::vector<ScaledVector> biases_;
  /// Of each node, on the cell that is being cut.
  std::vector<Forms> forms_;
  std::size_t most_cells_;
  std::size_t products_ = 0;
  const Budget& budget_;
};

}  // namespace

std::optional<LinearRegions> linear_regions(const Graph& graph, const Plane& plane,
                                            const Window& window, std::size_t most_cells,
                                            const Budget& budget) {
  const auto count = [&](auto is_one) { return std::ranges::count_if(graph.nodes(), is_one); };
  const std::ptrdiff_t maxima = count(&Node::as<Maximum>);
  if (maxima > most_maxima || maxima < count(&Node::as<Nonlinear>)) return std::nullopt;
  const Coordinates frame(std::vector<Vector>{plane.first, plane.second, plane.origin});
  Forms inputs{{}, frame.denominator()};
  for (std::size_t j = 0; j < frame.dimensions(); ++j) {
    inputs.numerators.push_back(
        {frame.numerator(0, j), frame.numerator(1, j), frame.numerator(2, j)});
  }
  CellSearch search(graph, std::move(inputs), most_cells, budget);
  try {
    search.enter(1, cell_of(window));
  } catch (const CellSearch::TooMany&) {
    return std::nullopt;
  }
  if (search.regions.cells.size() > most_cells) return std::nullopt;
  return std::move(search.regions);
}

}  // namespace hullproof
