#include "hullproof/regions/leaf_program.hpp"

#include <cmath>

namespace hullproof {
namespace {

template <class T>
T as(const Rational& value) {
  if constexpr (std::is_same_v<T, double>) {
    return value.get_d();
  } else {
    return value;
  }
}

/// An empty form is 0.
template <class T>
void add_multiple(std::vector<T>& sum, const T& factor, const std::vector<T>& form) {
  if (factor == 0) return;
  for (std::size_t j = 0; j < form.size(); ++j) {
    if (std::is_same_v<T, double> || form[j] != 0) sum[j] += factor * form[j];
  }
}

}  // namespace

template <class T>
LeafProgram<T>::LeafProgram(const FloatProblem& problem, const SafeBounds& bounds,
                            std::size_t of_case)
    : problem_(problem), bounds_(bounds), case_(of_case), forms_(problem.size()) {
  width_ = 1 + problem.inputs() +
           (problem.region.has_shape() ? problem.hull.size() / problem.inputs() : 0);
  for (std::size_t v = 1; v < problem.top(); ++v) {
    for (std::size_t i = 0; i < problem[v].width; ++i) {
      const std::size_t k = problem.offset(problem[v].is_rectifier() ? problem[v].source : v) + i;
      const bool is_variable = problem[v].is_rectifier()
                                   ? bounds.lower[k] < 0 && bounds.upper[k] > 0
                                   : !bounds.errors.empty() && bounds.errors[k] > 0;
      width_ += is_variable ? 1 : 0;
    }
  }
  add_variable(-1, 1);
  add_inputs();
  for (std::size_t v = 1; v < problem.top(); ++v)
    problem[v].is_rectifier() ? add_rectifier(v) : add_affine(v);
  add_case();
}

template <class T>
std::size_t LeafProgram<T>::add_variable(const T& least, const T& most) {
  variables_.emplace_back(least, most);
  return variables_.size() - 1;
}

template <class T>
auto LeafProgram<T>::variable_form(std::size_t variable) const -> Form {
  Form form(width_ + 1);
  form[variable] = 1;
  return form;
}

template <class T>
void LeafProgram<T>::add_inputs() {
  const Region& region = problem_.region;
  const std::size_t n = problem_.inputs();
  const bool shaped = region.has_shape();
  for (std::size_t j = 0; j < n; ++j) {
    forms_[0].push_back(
        variable_form(shaped ? add_variable(as<T>(-region.radius), as<T>(region.radius))
                             : add_variable(as<T>(bounds_.lower[j]), as<T>(bounds_.upper[j]))));
  }
  if (!shaped) return;
  Form total(width_ + 1);
  for (std::size_t row = 0; row < region.hull.value().size(); ++row) {
    const std::size_t weight = add_variable(0, 1);
    total[weight] = 1;
    const Vector point = region.hull.value().point(row);
    for (std::size_t j = 0; j < n; ++j) forms_[0][j][weight] = as<T>(point[j]);
  }
  rows_.push_back({total, T(1), T(1)});
  for (std::uint32_t j = 0; j < n; ++j) keep_within(forms_[0][j], j, {0, j});
}

/// The rows of the case stay the last.
template <class T>
void LeafProgram<T>::add_limit(const OffsetLimit& limit) {
  Form form(width_ + 1);
  for (std::size_t j = 0; j < problem_.inputs(); ++j) form[1 + j] = as<T>(limit.normal[j]);
  rows_.insert(rows_.begin(), {std::move(form), {}, as<T>(limit.bound)});
}

/// A row for the bounds of value k, unless those of the variables imply them.
template <class T>
void LeafProgram<T>::keep_within(const Form& form, std::size_t k, Place place) {
  T least = form.back();
  T most = least;
  for (std::size_t j = 0; j < variables_.size(); ++j) {
    if (form[j] == 0) continue;
    least += form[j] * (form[j] > 0 ? variables_[j].first : variables_[j].second);
    most += form[j] * (form[j] > 0 ? variables_[j].second : variables_[j].first);
  }
  const T lower = as<T>(bounds_.lower[k]);
  const T upper = as<T>(bounds_.upper[k]);
  if (least < lower || most > upper) rows_.push_back({form, lower, upper, 0, place, -1});
}

template <class T>
void LeafProgram<T>::add_rectifier(std::size_t v) {
  const std::size_t source = problem_[v].source;
  for (std::uint32_t i = 0; i < problem_[v].width; ++i) {
    const Place place = {static_cast<std::uint32_t>(v), i};
    const std::size_t k = problem_.offset(source) + i;
    const Form& t = forms_[source][i];
    if (bounds_.upper[k] <= 0 || bounds_.lower[k] >= 0) {
      forms_[v].push_back(bounds_.upper[k] <= 0 ? Form() : t);
      if (!t.empty() && !problem_[source].is_rectifier()) keep_within(t, k, place);
      continue;
    }
    const T lower = as<T>(bounds_.lower[k]);
    const T upper = as<T>(bounds_.upper[k]);
    const T chord = upper / (upper - lower);
    const std::size_t z = add_variable(0, upper);
    forms_[v].push_back(variable_form(z));
    kinks_.push_back({place, t, z});
    Form above = variable_form(z);
    Form below = above;
    add_multiple(above, T(-1), t);
    add_multiple(below, T(-chord), t);
    rows_.push_back({std::move(above), T(0), {}, 0, place, 1});
    rows_.push_back({std::move(below), {}, T(-chord * lower), 0, place, chord});
  }
}

template <class T>
void LeafProgram<T>::add_affine(std::size_t v) {
  const Node& node = problem_.graph[v];
  for (std::size_t i = 0; i < node.width; ++i) {
    Form& form = forms_[v].emplace_back(width_ + 1);
    form.back() = as<T>(node.bias[i]);
    for (const FloatOperand& operand : problem_[v].operands) {
      operand.map.for_row(i, [&](std::size_t j, std::size_t place) {
        if constexpr (std::is_same_v<T, double>) {
          add_multiple(form, operand.weights[place], forms_[operand.node][j]);
        } else {
          add_multiple(form, operand.map.weight(place), forms_[operand.node][j]);
        }
      });
    }
    if (bounds_.errors.empty() || bounds_.errors[problem_.offset(v) + i] == 0) continue;
    form[add_variable(-1, 1)] = as<T>(bounds_.errors[problem_.offset(v) + i]);
  }
}

/// Doubles look for the point that is deepest inside the case. Fractions must tell < from ≤, so
/// there variable 0 bounds the strict inequalities alone, if the case has any.
template <class T>
void LeafProgram<T>::add_case() {
  const Case& own = problem_.cases[case_];
  const bool all =
      std::is_same_v<T, double> || std::ranges::count(own, true, &Inequality::strict) == 0;
  for (const Inequality& inequality : own) {
    Form form(width_ + 1);
    form.back() = as<T>(inequality.bias);
    for (const auto& [j, weight] : inequality.outputs)
      add_multiple(form, as<T>(weight), forms_[problem_.top() - 1][j]);
    for (const auto& [j, weight] : inequality.inputs)
      add_multiple(form, as<T>(weight), forms_[0][j]);
    if (all || inequality.strict) form[0] = -1;
    rows_.push_back({std::move(form), {}, T(0)});
  }
}

template <class T>
bool LeafProgram<T>::solve(const Budget& budget, const Vector& fixed_offset) {
  simplex_.clear();
  std::vector<std::pair<T, T>> ranges = variables_;
  for (std::size_t j = 0; j < fixed_offset.size(); ++j)
    ranges[1 + j].first = ranges[1 + j].second = as<T>(fixed_offset[j]);
  for (const auto& [least, most] : ranges) simplex_.add_variable(least, most);
  for (Row& row : rows_) {
    Form weights(row.form.begin(), row.form.end() - 1);
    if constexpr (std::is_same_v<T, double>) {
      row.scale = 1e-300;
      for (const double weight : weights) row.scale = std::max(row.scale, std::abs(weight));
      if (row.scale == 1e-300) row.scale = 1;
      for (double& weight : weights) weight /= row.scale;
    }
    const auto end = [&](const std::optional<T>& given) {
      return given ? std::optional<T>((*given - row.form.back()) / row.scale) : std::nullopt;
    };
    row.variable = simplex_.add_row(weights, end(row.least), end(row.most));
  }
  status_ = simplex_.solve(budget);
  if (!has_numbers()) status_ = Simplex<T>::Status::stalled;
  if (!has_point()) return false;
  if constexpr (std::is_same_v<T, double>) {
    return simplex_.value(0) < -1e-9;
  } else {
    const bool strict = std::ranges::count(problem_.cases[case_], true, &Inequality::strict) > 0;
    return strict ? simplex_.value(0) < 0 : simplex_.value(0) <= 0;
  }
}

/// Doubles may have overflowed, and GMP takes no infinity.
template <class T>
bool LeafProgram<T>::has_numbers() const {
  if (status_ == Simplex<T>::Status::stalled) return false;
  if constexpr (std::is_same_v<T, double>) {
    double sum = 0;
    for (std::size_t j = 0; j < variables_.size(); ++j) {
      const auto [least, most] = variables_[j];
      sum += std::abs(simplex_.value(j)) + std::abs(simplex_.multiplier(j) * (most - least));
    }
    for (const Row& row : rows_)
      sum += std::abs(multiplier(row) * row.share) + std::abs(least_term(row));
    return std::isfinite(sum);
  }
  return true;
}

/// The sum of the multipliers times the variables is at most 0 at every such point, and each term
/// but the offset's is at least what it is in the solution.
template <class T>
std::optional<OffsetLimit> LeafProgram<T>::broken_limit() const {
  constexpr double tolerance = std::is_same_v<T, double> ? 1e-9 : 0;
  if (status_ == Simplex<T>::Status::stalled || (has_point() && simplex_.value(0) <= tolerance))
    return std::nullopt;
  OffsetLimit limit{{}, 0};
  for (std::size_t j = 0; j < variables_.size(); ++j) {
    const T& m = simplex_.multiplier(j);
    if (j > 0 && j <= problem_.inputs()) {
      limit.normal.emplace_back(m);
    } else {
      limit.bound -= Rational(m) * Rational(m > 0 ? variables_[j].first : variables_[j].second);
    }
  }
  for (const Row& row : rows_) limit.bound -= least_term(row);
  return limit;
}

/// The least that a row's multiplier times its variable can be.
template <class T>
T LeafProgram<T>::least_term(const Row& row) const {
  const T m = multiplier(row);
  if (m == 0) return 0;
  return m * ((m > 0 ? row.least : row.most).value_or(0) - row.form.back());
}

/// With the sign that the row's bounds allow.
template <class T>
T LeafProgram<T>::multiplier(const Row& row) const {
  const T m = simplex_.multiplier(row.variable) / row.scale;
  return (m > 0 ? row.least : row.most) ? m : T(0);
}

template <class T>
std::optional<ProofSteps> LeafProgram<T>::leaf() const {
  if (status_ == Simplex<T>::Status::stalled) return std::nullopt;
  LeafChoices choices;
  for (const Row& row : std::span(rows_).last(problem_.cases[case_].size()))
    choices.weights.emplace_back(T(-multiplier(row)));
  for (const Kink& kink : kinks_) choices.changes[{kink.place.node, kink.place.unit}] = {true, 0};
  for (const Row& row : rows_) {
    if (!row.place || multiplier(row) == 0) continue;
    choices.changes[{row.place->node, row.place->unit}].amount +=
        Rational(row.share) * Rational(multiplier(row));
  }
  return leaf_token(problem_, bounds_, case_, std::move(choices));
}

template <class T>
T LeafProgram<T>::value_of(const Form& form) const {
  T sum = form.back();
  for (std::size_t j = 0; j < width_; ++j) sum += form[j] * simplex_.value(j);
  return sum;
}

template <class T>
std::vector<T> LeafProgram<T>::input() const {
  std::vector<T> x;
  for (const Form& form : forms_[0]) x.push_back(value_of(form));
  return x;
}

template <class T>
std::vector<T> LeafProgram<T>::hull_weights() const {
  if (!problem_.region.has_shape()) return std::vector<T>(problem_.region.hull ? 1 : 0, 1);
  std::vector<T> weights;
  for (std::size_t k = 0; k * problem_.inputs() < problem_.hull.size(); ++k)
    weights.push_back(simplex_.value(1 + problem_.inputs() + k));
  return weights;
}

template <class T>
Vector LeafProgram<T>::offset() const {
  Vector result;
  for (std::size_t j = 0; j < problem_.inputs(); ++j) result.emplace_back(simplex_.value(1 + j));
  return result;
}

template <class T>
std::optional<Place> LeafProgram<T>::worst_unit() const {
  std::optional<Place> worst;
  T largest = std::is_same_v<T, double> ? 1e-9 : 0;
  for (const Kink& kink : kinks_) {
    const T gap = simplex_.value(kink.variable) - std::max<T>(value_of(kink.source), 0);
    if (!has_point() || !(gap > largest)) continue;
    largest = gap;
    worst = {static_cast<std::uint32_t>(problem_[kink.place.node].source), kink.place.unit};
  }
  return worst;
}

template class LeafProgram<double>;
template class LeafProgram<Rational>;

}  // namespace hullproof
