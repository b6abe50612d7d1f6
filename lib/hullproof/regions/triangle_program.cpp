#include "hullproof/regions/triangle_program.hpp"

#include <cmath>
#include <utility>

namespace hullproof {
namespace {

template <class T>
T number_as(const Rational& value) {
  if constexpr (std::is_same_v<T, double>) {
    return value.get_d();
  } else {
    return value;
  }
}

template <class T>
void add_multiple(T* sum, const T& factor, const T* form, std::size_t count) {
  for (std::size_t j = 0; j < count; ++j) {
    if (std::is_same_v<T, double> || form[j] != 0) sum[j] += factor * form[j];
  }
}

}  // namespace

template <class T>
TriangleProgram<T>::TriangleProgram(const FloatProblem& problem)
    : problem_(problem), forms_(problem.size()) {}

template <class T>
void TriangleProgram<T>::set_up(const Ranges<T>& bounds, const T* errors, Conditions conditions,
                                const Budget& budget) {
  bounds_ = bounds;
  conditions_ = conditions;
  width_ = 1 + problem_.hull_points();
  for (std::size_t j = 0; j < problem_.inputs(); ++j)
    width_ += problem_.region.has_shape() || bounds.lower[j] < bounds.upper[j] ? 1 : 0;
  std::vector<std::vector<Envelope<T>>> envelopes(problem_.size());
  for (std::size_t v = 1; v < problem_.top(); ++v) {
    const Maximum* own = problem_[v].maximum;
    for (std::size_t i = 0; errors != nullptr && i < problem_[v].width; ++i)
      width_ += errors[problem_.offset(v) + i] > 0 ? 1 : 0;
    if (own == nullptr) continue;
    const Ranges<T> read = ranges_read(problem_, bounds, v);
    envelopes[v].reserve(problem_[v].width);
    for (std::size_t i = 0; i < problem_[v].width; ++i) {
      envelopes[v].push_back(own->envelope(i, read, conditions == Conditions::kept));
      width_ += envelopes[v].back().ends ? 1 : 0;
    }
  }
  variables_.assign(1, {});
  rows_.clear();
  kinks_.clear();
  for (std::size_t v = 0; v < problem_.size(); ++v) {
    forms_[v].reset(problem_[v].width, width_ + 1);
    if (v == 0) add_inputs();
    if (!problem_[v].bias.empty()) add_affine(v, v < problem_.top() ? errors : nullptr, budget);
    for (std::size_t i = 0; i < envelopes[v].size(); ++i)
      add_value(v, i, std::move(envelopes[v][i]));
  }
  network_rows_ = rows_.size();
}

template <class T>
std::size_t TriangleProgram<T>::add_variable(const T& least, const T& most) {
  variables_.emplace_back(least, most);
  return variables_.size() - 1;
}

/// With a shape, an input is an offset plus a weighted mean of the hull's points.
template <class T>
void TriangleProgram<T>::add_inputs() {
  const Region& region = problem_.region;
  const std::size_t n = problem_.inputs();
  for (std::size_t j = 0; j < n; ++j) {
    T* const form = forms_[0].edit(j);
    if (region.has_shape()) {
      form[add_variable(number_as<T>(-region.radius), number_as<T>(region.radius))] =
          number_as<T>(region.scale(j));
    } else if (bounds_.lower[j] < bounds_.upper[j]) {
      form[add_variable(bounds_.lower[j], bounds_.upper[j])] = 1;
    } else {
      form[width_] = bounds_.lower[j];
    }
  }
  if (!region.has_shape()) return;
  Row total{std::vector<T>(width_ + 1), T(1), T(1)};
  for (std::size_t row = 0; row < problem_.hull_points(); ++row) {
    const std::size_t weight = add_variable(0, 1);
    total.form[weight] = 1;
    const Vector point = region.hull.value().point(row);
    for (std::size_t j = 0; j < n; ++j) forms_[0].edit(j)[weight] = number_as<T>(point[j]);
  }
  rows_.push_back(std::move(total));
  for (std::size_t j = 0; j < n; ++j) {
    add_unless_implied({{forms_[0][j], forms_[0][j] + width_ + 1},
                        bounds_.lower[j],
                        bounds_.upper[j],
                        0,
                        {{j, 1}}});
  }
}

template <class T>
void TriangleProgram<T>::add_affine(std::size_t v, const T* errors,
                                    [[maybe_unused]] const Budget& budget) {
  const FloatNode& node = problem_[v];
  Forms& own = forms_[v];
  if constexpr (std::is_same_v<T, double>) {
    // A value is not needed if only rectifiers read it, and they give 0.
    const bool all = conditions_ == Conditions::kept || v + 1 >= problem_.top() ||
                     problem_.rounded_shares(v) > 0;
    wanted_.resize(node.width);
    for (std::size_t i = 0; i < node.width; ++i) {
      wanted_[i] = all || bounds_.upper[problem_.offset(v) + i] > 0 ? 1 : 0;
      if (wanted_[i] != 0) own.edit(i)[width_] = node.bias[i];
    }
    for (const FloatOperand& operand : node.operands)
      work += operand.add_product(forms_[operand.node], {wanted_.data()}, own);
  } else {
    const auto& sum = std::get<Affine>(node.node.operation);
    for (std::size_t i = 0; i < node.width; ++i) {
      budget.poll();
      own.edit(i)[width_] = sum.bias[i];
      for (const auto& [source, map] : sum.operands) {
        for (const auto& [j, weight] : map.unit(i).terms)
          add_multiple(own.edit(i), weight, forms_[source][j], width_ + 1);
      }
    }
  }
  for (std::size_t i = 0; errors != nullptr && i < node.width; ++i) {
    const T& error = errors[problem_.offset(v) + i];
    if (error > 0) own.edit(i)[add_variable(-1, 1)] = error;
  }
}

template <class T>
void TriangleProgram<T>::add_value(std::size_t v, std::size_t i, Envelope<T> envelope) {
  const Nonlinear& own = *problem_[v].nonlinear;
  const Forms& read = forms_[own.source];
  if (envelope.member)
    std::copy_n(read[own.windows[*envelope.member]], width_ + 1, forms_[v].edit(i));
  Kink kink{{static_cast<std::uint32_t>(v), static_cast<std::uint32_t>(i)}, 0, rows_.size(), 0};
  if (envelope.ends) {
    const auto& [least, most] = *envelope.ends;
    // A slope cannot make use of the upper end, so without conditions it is out of the way.
    kink.variable =
        add_variable(least, conditions_ == Conditions::kept ? most : T(2 * most - least));
    forms_[v].edit(i)[kink.variable] = 1;
  }
  for (auto& [weight, terms, least, most] : envelope.rows) {
    Row row{std::vector<T>(width_ + 1), std::move(least), std::move(most), kink.value.node,
            std::move(terms)};
    row.form[kink.variable] = weight;
    for (const auto& [member, factor] : row.terms)
      add_multiple(row.form.data(), factor, read[own.windows[member]], width_ + 1);
    envelope.ends ? rows_.push_back(std::move(row)) : add_unless_implied(std::move(row));
  }
  kink.end_row = rows_.size();
  if (envelope.ends) kinks_.push_back(kink);
}

/// By the bounds of the variables.
template <class T>
void TriangleProgram<T>::add_unless_implied(Row row) {
  T least = row.form.back();
  T most = least;
  for (std::size_t j = 1; j < variables_.size(); ++j) {
    const T& weight = row.form[j];
    if (weight == 0) continue;
    least += weight * (weight > 0 ? variables_[j].first : variables_[j].second);
    most += weight * (weight > 0 ? variables_[j].second : variables_[j].first);
  }
  if ((row.least && least < *row.least) || (row.most && most > *row.most))
    rows_.push_back(std::move(row));
}

/// Doubles look for the point that is deepest inside the case. Fractions must tell < from ≤, so
/// there variable 0 bounds the strict inequalities alone, if the case has any.
template <class T>
void TriangleProgram<T>::aim_at(std::size_t of_case, const T& scale) {
  case_ = of_case;
  variables_[0] = {-4 * scale, 1'000'000 * scale};
  rows_.resize(network_rows_);
  const Case& own = problem_.cases[of_case];
  const bool all =
      std::is_same_v<T, double> || std::ranges::count(own, true, &Inequality::strict) == 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const T* side = forms_.back()[problem_.first(of_case) + i];
    rows_.push_back({{side, side + width_ + 1}, {}, T(0)});
    if (all || own[i].strict) rows_.back().form[0] = -1;
  }
}

template <class T>
void TriangleProgram<T>::add_limit(const OffsetLimit& limit) {
  Row row{std::vector<T>(width_ + 1), {}, number_as<T>(limit.bound)};
  for (std::size_t j = 0; j < problem_.inputs(); ++j)
    row.form[1 + j] = number_as<T>(limit.normal[j]);
  rows_.push_back(std::move(row));
}

template <class T>
bool TriangleProgram<T>::solve(const Budget& budget, const Vector& fixed_offset) {
  constexpr bool in_doubles = std::is_same_v<T, double>;
  simplex_.clear();
  frames_.assign(width_, {0, 1});
  for (std::size_t j = 0; j < width_; ++j) {
    auto [least, most] = variables_[j];
    if (j > 0 && j <= fixed_offset.size()) least = most = number_as<T>(fixed_offset[j - 1]);
    // The solver's tolerance is for numbers of the order of 1.
    const T range = variables_[j].second - variables_[j].first;
    if (in_doubles && range > 0) frames_[j] = {j == 0 ? 0 : least, j == 0 ? T(-least / 4) : range};
    const auto& [origin, unit] = frames_[j];
    simplex_.add_variable((least - origin) / unit, (most - origin) / unit);
  }
  std::vector<T> weights(width_);
  for (Row& row : rows_) {
    T constant = row.form.back();
    std::copy_n(row.form.begin(), width_, weights.begin());
    if constexpr (in_doubles) {
      row.scale = 0;
      for (std::size_t j = 0; j < width_; ++j) {
        constant += weights[j] * frames_[j].first;
        row.scale = std::max(row.scale, std::abs(weights[j] *= frames_[j].second));
      }
      if (row.scale < 1e-300) row.scale = 1;
      const double inverse = 1 / row.scale;
      for (double& weight : weights) weight *= inverse;
    }
    const auto end = [&](const std::optional<T>& given) {
      return given ? std::optional<T>((*given - constant) / row.scale) : std::nullopt;
    };
    simplex_.add_row(weights, end(row.least), end(row.most));
  }
  work += width_ * width_ * width_ / 4;
  status_ = simplex_.solve(budget);
  if (!has_numbers()) status_ = Simplex<T>::Status::stalled;
  if (!has_point()) return false;
  const bool strict = std::ranges::count(problem_.cases[case_], true, &Inequality::strict) > 0;
  return in_doubles ? value(0) < -1e-9 : strict ? value(0) < 0 : value(0) <= 0;
}

template <class T>
T TriangleProgram<T>::value(std::size_t variable) const {
  return frames_[variable].first + frames_[variable].second * simplex_.value(variable);
}

template <class T>
T TriangleProgram<T>::value_of(const T* form) const {
  T sum = form[width_];
  for (std::size_t j = 0; j < width_; ++j) sum += form[j] * value(j);
  return sum;
}

template <class T>
T TriangleProgram<T>::variable_multiplier(std::size_t variable) const {
  return simplex_.multiplier(variable) / frames_[variable].second;
}

/// With the sign that the row's bounds allow.
template <class T>
T TriangleProgram<T>::multiplier(std::size_t row) const {
  const T m = simplex_.multiplier(width_ + row) / rows_[row].scale;
  return (m > 0 ? rows_[row].least : rows_[row].most) ? m : T(0);
}

/// The least that a row's multiplier times its variable can be.
template <class T>
T TriangleProgram<T>::least_term(std::size_t row) const {
  const T m = multiplier(row);
  if (m == 0) return 0;
  return m * ((m > 0 ? rows_[row].least : rows_[row].most).value_or(0) - rows_[row].form.back());
}

/// Doubles may have overflowed, and GMP takes no infinity.
template <class T>
bool TriangleProgram<T>::has_numbers() const {
  if (status_ == Simplex<T>::Status::stalled) return false;
  if constexpr (std::is_same_v<T, double>) {
    double sum = 0;
    for (std::size_t j = 0; j < width_; ++j) {
      const auto [least, most] = variables_[j];
      sum += std::abs(value(j)) + std::abs(variable_multiplier(j) * (most - least));
    }
    for (std::size_t r = 0; r < rows_.size(); ++r)
      sum += std::abs(multiplier(r)) + std::abs(least_term(r));
    return std::isfinite(sum);
  }
  return true;
}

/// The sum of the multipliers times the variables is at most 0 at every such point, and each term
/// but the offset's is at least what it is in the solution.
template <class T>
std::optional<OffsetLimit> TriangleProgram<T>::broken_limit() const {
  constexpr double tolerance = std::is_same_v<T, double> ? 1e-9 : 0;
  if (status_ == Simplex<T>::Status::stalled || (has_point() && value(0) <= tolerance))
    return std::nullopt;
  OffsetLimit limit{{}, 0};
  for (std::size_t j = 0; j < width_; ++j) {
    const T m = variable_multiplier(j);
    if (j > 0 && j <= problem_.inputs()) {
      limit.normal.emplace_back(m);
    } else {
      limit.bound -= Rational(m) * Rational(m > 0 ? variables_[j].first : variables_[j].second);
    }
  }
  for (std::size_t r = 0; r < rows_.size(); ++r) limit.bound -= least_term(r);
  return limit;
}

template <class T>
std::vector<T> TriangleProgram<T>::case_weights() const {
  std::vector<T> weights;
  for (std::size_t i = 0; i < problem_.cases[case_].size(); ++i)
    weights.emplace_back(-multiplier(network_rows_ + i));
  return weights;
}

/// The multipliers of z's rows and ends add up to its coefficient, and those rows pass it on. A
/// rectifier's chord is no matter of choice, so there only the rows below z count.
template <class T>
std::vector<std::pair<Place, T>> TriangleProgram<T>::slopes() const {
  std::vector<std::pair<Place, T>> all;
  for (const auto& [place, variable, first_row, end_row] : kinks_) {
    const Nonlinear& own = *problem_[place.node].nonlinear;
    const std::size_t first = own.windows.first(place.unit);
    const auto counted = [&](const T& m) { return own.mixes_members() || m > 0 ? m : T(0); };
    std::vector<T> passed(own.windows.first(place.unit + 1) - first);
    T sum = counted(variable_multiplier(variable));
    for (std::size_t r = first_row; r < end_row; ++r) {
      const T m = counted(multiplier(r));
      sum += m;
      for (const auto& [member, weight] : rows_[r].terms) passed[member - first] -= m * weight;
    }
    for (std::uint32_t j = 0; j < passed.size() && sum != 0; ++j) {
      all.push_back({{place.node, static_cast<std::uint32_t>(first + j)},
                     std::clamp<T>(passed[j] / sum, 0, 1)});
    }
  }
  return all;
}

template <class T>
std::optional<LeafChoices> TriangleProgram<T>::leaf() const {
  if (status_ == Simplex<T>::Status::stalled) return std::nullopt;
  LeafChoices choices{case_, {}, {}};
  for (const T& weight : case_weights()) choices.weights.emplace_back(weight);
  for (std::size_t r = 0; r < network_rows_; ++r) {
    if (multiplier(r) == 0) continue;
    for (const auto& [place, weight] : rows_[r].terms)
      choices.amounts[{rows_[r].node, place}] -= Rational(weight) * Rational(multiplier(r));
  }
  return choices;
}

template <class T>
std::vector<T> TriangleProgram<T>::input() const {
  std::vector<T> x;
  for (std::size_t j = 0; j < problem_.inputs(); ++j) x.push_back(value_of(forms_[0][j]));
  return x;
}

template <class T>
std::vector<T> TriangleProgram<T>::hull_weights() const {
  if (!problem_.region.has_shape()) return std::vector<T>(problem_.region.hull ? 1 : 0, 1);
  std::vector<T> weights;
  for (std::size_t k = 0; k < problem_.hull_points(); ++k)
    weights.push_back(value(1 + problem_.inputs() + k));
  return weights;
}

template <class T>
Vector TriangleProgram<T>::offset() const {
  Vector result;
  for (std::size_t j = 0; j < problem_.inputs(); ++j) result.emplace_back(value(1 + j));
  return result;
}

template <class T>
std::optional<Place> TriangleProgram<T>::worst_member() const {
  std::optional<Place> worst;
  T largest = std::is_same_v<T, double> ? 1e-9 : 0;
  for (const auto& [place, variable, first_row, end_row] : kinks_) {
    const Nonlinear& own = *problem_[place.node].nonlinear;
    const Ranges<T> read = ranges_read(problem_, bounds_, place.node);
    std::optional<std::pair<T, std::uint32_t>> top;
    for (std::size_t m = own.windows.first(place.unit); m < own.windows.first(place.unit + 1);
         ++m) {
      const T level = value_of(forms_[own.source][own.windows[m]]);
      if (!read.is_dropped(m) && (!top || level > top->first)) top = {level, m};
    }
    const auto& [level, member] = top.value();
    const T gap = value(variable) - (own.mixes_members() ? level : std::max<T>(level, 0));
    if (!has_point() || !(gap > largest)) continue;
    largest = gap;
    worst = {place.node, member};
  }
  return worst;
}

template class TriangleProgram<double>;
template class TriangleProgram<Rational>;

}  // namespace hullproof
