// Each slope is the middle of its interval plus a rest. The middles make the graph linear, so the
// rule for regions pulls a form back through it and charges its own roundings. Each rest gives a
// variable of its own.
#include "change_model.hpp"

#include "ball.hpp"
#include "exact_bounds.hpp"
#include "grid_pass.hpp"
#include "slope.hpp"

namespace hullproof_check {
namespace {

/// Nothing for the input and for affine nodes.
std::optional<Slopes> slopes_at(const GridBounds& branch, std::size_t v,
                                const std::vector<bool>& is_loose) {
  return branch.problem().graph[v].visit([&]<class Op>(const Op& op) -> std::optional<Slopes> {
    if constexpr (std::same_as<Op, Input> || std::same_as<Op, Affine>) {
      return std::nullopt;
    } else {
      spend(16.0 * is_loose.size());
      Slopes all = within(words("node ", v), [&] { return op.slopes(branch, v, is_loose); });
      for (const Slope& own : all) {
        require(is_loose[own.place] || own.ends.lower == own.ends.upper, "place ", v, ":",
                own.place, " has more than one slope, and is not listed");
      }
      return all;
    }
  });
}

std::vector<bool> loose_at(const Problem& problem, std::size_t v, const std::vector<Place>& loose) {
  std::vector<bool> marks(
      problem.graph[v].visit([&](const auto& op) { return op.places(problem); }));
  for (const Place place : std::ranges::equal_range(loose, v, {}, &Place::node))
    marks[place.unit] = true;
  return marks;
}

std::size_t source_of(const Node& node) {
  return node.visit([](const auto& op) { return op.sources(); })[0];
}

/// A node that is not affine, at the middles of its slopes.
struct Middle {
  struct Term {
    Slope slope;
    /// In units of 2^exponent.
    std::int64_t middle;
    /// The index of its variable, if it is loose.
    std::optional<std::uint32_t> variable;
  };
  std::vector<Term> terms = {};
  /// Value i has the terms starts[i] … starts[i + 1] − 1.
  Indices starts = {};
  int exponent = 0;
};

class Modeller {
 public:
  Modeller(const ChangeProblem& problem, const GridBounds& branch, const std::vector<Place>& loose)
      : problem_(problem), bits_(problem.grid.bits), reaches_(problem.unit, problem.grid) {
    middles_.resize(problem.node + 1);
    for (std::size_t v = 1; v <= problem.node; ++v) {
      const std::vector<bool> is_loose = loose_at(branch.problem(), v, loose);
      const std::optional<Slopes> slopes = slopes_at(branch, v, is_loose);
      slopes ? add_node(v, *slopes, is_loose) : reaches_.bound_next();
    }
  }

  ChangeModel model(const Indices& values) const {
    std::vector<Form> forms;
    for (const std::uint32_t i : values)
      forms.push_back({problem_.node, i, std::nullopt, one_on(problem_.grid)});
    forms.insert(forms.end(), limits_.begin(), limits_.end());
    const std::size_t inputs = problem_.unit.graph[0].width;
    require_room(1.0 * forms.size() * (inputs + limits_.size()), 64);
    std::vector<ChangeModel::Row> rows(forms.size());
    for (std::size_t first = 0; first < forms.size(); first += wide) {
      const std::size_t count = std::min(wide, forms.size() - first);
      pull(std::span(forms).subspan(first, count), &rows[first]);
    }
    ChangeModel found{inputs};
    found.limits.assign(std::move_iterator(rows.begin() + values.size()),
                        std::move_iterator(rows.end()));
    rows.resize(values.size());
    found.changes = std::move(rows);
    return found;
  }

 private:
  /// factor · (the change of value `plus` of a node, less that of `minus`), with the factor in
  /// steps.
  struct Form {
    std::size_t node;
    std::uint32_t plus;
    std::optional<std::uint32_t> minus;
    std::int64_t factor;
  };

  void add_node(std::size_t v, const Slopes& slopes, const std::vector<bool>& is_loose) {
    const Node& node = problem_.unit.graph[v];
    const std::size_t source = source_of(node);
    // A value's middles must add up to less than 2^30 units, so that a share fits.
    std::vector<Int128> sizes(node.width);
    for (const Slope& own : slopes)
      sizes[own.value] += 2 * Int128{std::max(-own.ends.lower, own.ends.upper)};
    const int shift = std::max<int>(digits_of(std::ranges::max(sizes)) - 29, 0);
    Middle& found = middles_[v].emplace();
    found.exponent = shift - bits_;
    found.starts.resize(node.width + 1);
    const auto reach_of = [&x = reaches_.of(source).ends](std::uint32_t j) {
      return Int128{std::max(-x[j].lower, x[j].upper)};
    };
    std::vector<Int128> sums(node.width);
    for (const Slope& own : slopes) {
      const auto [lower, upper] = own.ends;
      const std::int64_t middle = (lower + upper) / 2 / (std::int64_t{1} << shift);
      const std::int64_t rounded = middle * (std::int64_t{1} << shift);
      const std::int64_t radius = std::max(upper - rounded, rounded - lower);
      const Int128 moved = reach_of(own.plus) + (own.minus ? reach_of(*own.minus) : 0);
      sums[own.value] += scaled_up(moved * std::max(-lower, upper), -bits_);
      found.terms.push_back({own, middle, std::nullopt});
      ++found.starts[own.value + 1];
      require(is_loose[own.place] || radius == 0, "place ", v, ":", own.place,
              " has too long a slope, and is not listed");
      if (!is_loose[own.place]) continue;
      found.terms.back().variable = limits_.size();
      limits_.push_back({source, own.plus, own.minus, radius});
      reach_ += scaled_up(moved * radius, -bits_);
    }
    for (std::size_t i = 0; i < node.width; ++i) found.starts[i + 1] += found.starts[i];
    GridValues values;
    for (const Int128 sum : sums) values.ends.push_back(fitted(-sum, sum));
    reaches_.append(std::move(values));
  }

  /// Writes a coefficient of each lane, times that lane's factor, rounded down.
  static void write(const Share<wide>& c, std::size_t k, std::span<const Form> forms,
                    ChangeModel::Row* rows, std::size_t column) {
    for (std::size_t l = 0; l < forms.size(); ++l) {
      if (c.values[k][l] == 0) continue;
      const Int128 weight = scaled_down(Int128{c.values[k][l]} * forms[l].factor, c.exponents[l]);
      rows[l].weights[column] = fitted(weight, weight).lower;
    }
  }

  void pull(std::span<const Form> forms, ChangeModel::Row* rows) const {
    const std::size_t inputs = problem_.unit.graph[0].width;
    thread_local GridPass<wide> pass;
    const std::size_t last = std::ranges::max(forms, {}, &Form::node).node;
    pass.start(reaches_, last, 0);
    for (std::size_t l = 0; l < forms.size(); ++l) {
      rows[l].weights.resize(inputs + limits_.size());
      Share<wide>& form = pass.add_share(forms[l].node);
      form.exponents.fill(0);
      form[forms[l].plus][l] += 1;
      if (forms[l].minus) form[*forms[l].minus][l] -= 1;
    }
    pass.run({last}, forms.size(), [&](std::size_t v) {
      const Node& node = problem_.unit.graph[v];
      if (const Affine* sum = node.as<Affine>()) return sum->pull_back(pass, v);
      if (v > 0) return pull_middle(pass, v, forms, rows);
      const Share<wide>& c = pass.coefficients(0);
      pass.work += 64.0 * c.size();
      for (std::size_t k = 0; k < c.size(); ++k) {
        if (reaches_.of(0).live[c.unit(k)] != 0) write(c, k, forms, rows, c.unit(k));
      }
    });
    // Each weight has lost up to a step, on a variable of known reach.
    const Int128 lost = inputs + scaled_up(reach_, -bits_);
    for (std::size_t l = 0; l < forms.size(); ++l) {
      const Int128 charged = fitted(pass.totals[l], -pass.totals[l]).upper;
      const Int128 error = scaled_up(charged * forms[l].factor, -bits_) + lost;
      rows[l].error = fitted(error, error).upper;
    }
  }

  void pull_middle(GridPass<wide>& pass, std::size_t v, std::span<const Form> forms,
                   ChangeModel::Row* rows) const {
    const Middle& node = middles_[v].value();
    Share<wide>& d = pass.add_share(source_of(problem_.unit.graph[v]));
    const Share<wide>& c = pass.coefficients(v);
    for (std::size_t l = 0; l < wide; ++l) d.exponents[l] = c.exponents[l] + node.exponent;
    const auto hand = [&](std::size_t k, std::uint32_t j, std::int64_t slope) {
      Lanes<wide>& to = d[j];
      for (std::size_t l = 0; l < wide; ++l) to[l] += c.values[k][l] * slope;
    };
    for (std::size_t k = 0; k < c.size(); ++k) {
      for (std::size_t m = node.starts[c.unit(k)]; m < node.starts[c.unit(k) + 1]; ++m) {
        const auto& [slope, middle, variable] = node.terms[m];
        pass.work += 64;
        hand(k, slope.plus, middle);
        if (slope.minus) hand(k, *slope.minus, -middle);
        if (variable) write(c, k, forms, rows, problem_.unit.graph[0].width + *variable);
      }
    }
  }

  const ChangeProblem& problem_;
  int bits_;
  /// Of the changes.
  GridBounds reaches_;
  std::vector<std::optional<Middle>> middles_;
  std::vector<Form> limits_;
  /// The sum of the reaches of the loose places' variables.
  Int128 reach_ = 0;
};

}  // namespace

Graph without_biases(Graph graph) {
  for (Node& node : graph) {
    if (const Affine* sum = node.as<Affine>())
      node = Affine{sum->width, sum->operands, zero_row(sum->width)};
  }
  graph.emplace_back(Affine{1, {}, zero_row(1)});
  return graph;
}

ChangeModel model_changes(const ChangeProblem& problem, const GridBounds& branch,
                          const std::vector<Place>& loose, const Indices& values) {
  return Modeller(problem, branch, loose).model(values);
}

Interval change_by_intervals(const ChangeProblem& problem, const GridBounds& branch,
                             const std::vector<Place>& loose, std::size_t value) {
  ExactBounds changes(problem.unit);
  std::vector<Interval> corner = problem.unit.region.box;
  for (Interval& side : corner) side.lower = side.upper;
  changes.replace(0, std::move(corner));
  for (std::size_t v = 1; v <= problem.node; ++v) {
    const std::optional<Slopes> slopes = slopes_at(branch, v, loose_at(branch.problem(), v, loose));
    if (!slopes) {
      changes.bound_next();
      continue;
    }
    const std::vector<Interval>& read = changes.of(source_of(problem.unit.graph[v])).ends;
    std::vector<Interval> sums(problem.unit.graph[v].width);
    for (const Slope& own : *slopes) {
      Interval moved = read[own.plus];
      if (own.minus)
        moved = {moved.lower - read[*own.minus].upper, moved.upper - read[*own.minus].lower};
      const Rational least = Rational(own.ends.lower) >> problem.grid.bits;
      const Rational most = Rational(own.ends.upper) >> problem.grid.bits;
      sums[own.value].lower += std::min(least_product(least, moved), least_product(most, moved));
      sums[own.value].upper -= std::min(least_product(-least, moved), least_product(-most, moved));
    }
    changes.append({std::move(sums)});
  }
  return changes.of(problem.node).ends[value];
}

}  // namespace hullproof_check
