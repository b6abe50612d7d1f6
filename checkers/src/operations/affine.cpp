#include "affine.hpp"

#include "core/enclosure.hpp"
#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "core/grid_pass.hpp"
#include "core/grid_product.hpp"
#include "core/run_errors.hpp"
#include "core/stage.hpp"
#include "core/stretches.hpp"

namespace hullproof_check {
namespace {

/// The node's values for inputs over a known denominator. The numerator of the stage's unit k is
/// offsets[k] plus, for each operand, its scale times its product.
class Sums {
 public:
  /// Sets the stage's numbers, and announces its work.
  Sums(const Affine& node, Stage& stage, Plan& plan)
      : operands_(node.operands), stage_(stage), plan_(plan) {
    const double units = stage.units.size();
    stage.denominator = node.bias.denominator();
    for (const auto& [source, map] : operands_) {
      const Integer& before = plan.of(source).denominator;
      spend(dot_steps(16, bits_of(before),
                      bits_of(map->weights().denominator()) + bits_of(node.bias.denominator())));
      scales_.emplace_back(before * map->weights().denominator());
      stage.denominator = lcm(stage.denominator, scales_.back());
    }
    const Integer bias_scale = stage.denominator / node.bias.denominator();
    stage.bits = node.bias.bits() + bits_of(bias_scale);
    for (std::size_t m = 0; m < operands_.size(); ++m) {
      const auto& [source, map] = operands_[m];
      scales_[m] = stage.denominator / scales_[m];
      const std::size_t before = plan.of(source).bits;
      const std::size_t bits = before + map->weights().bits();
      const std::size_t written_out = map->convolution() ? map->columns() : 0;
      double products = written_out;
      for (const std::uint32_t unit : stage.units) products += map->stored(unit);
      spend(plan.points * (dot_steps(products, before, map->weights().bits()) + 32 * units +
                           dot_steps(units, bits, bits_of(scales_[m]))));
      stage.bits = std::max(stage.bits, bits + bits_of(scales_[m]));
      stage.scratch += written_out;
      stage.sums += units;
      stage.products += products;
    }
    spend(plan.points * dot_steps(units, stage.bits, 1));
    require_room(units, stage.bits);
    for (const std::uint32_t unit : stage.units)
      offsets_.emplace_back(node.bias.numerator(0, unit) * bias_scale);
  }

  Block values(Batch& batch) const {
    // What each operand reads: a matrix of the block, or for a convolution each point written out.
    std::vector<Matrix> hidden(operands_.size());
    std::vector<std::vector<std::vector<Integer>>> images(operands_.size());
    for (std::size_t m = 0; m < operands_.size(); ++m) {
      const auto& [source, map] = operands_[m];
      if (map->convolution()) {
        for (Entries& point : batch.take(source)) {
          std::vector<Integer>& image = images[m].emplace_back(map->columns());
          for (auto& [j, value] : point) image[j].swap(value);
        }
      } else if (source != plan_.from) {
        hidden[m] = plan_.of(source).matrix(batch.of(source));
      }
    }
    Block sums(batch.rows.size());
    Integer product;
    Integer sum;
    for (std::size_t k = 0; k < stage_.units.size(); ++k) {
      const std::uint32_t unit = stage_.units[k];
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sum = offsets_[k];
        for (std::size_t m = 0; m < operands_.size(); ++m) {
          const LinearMap& map = *operands_[m].map;
          if (map.convolution()) {
            map.kernel_product(product, unit, images[m][i]);
          } else if (operands_[m].node == plan_.from) {
            dot(product, map.weights(), unit, plan_.inputs, batch.rows[i]);
          } else {
            dot(product, map.weights(), unit, hidden[m], i);
          }
          mpz_addmul(sum.get_mpz_t(), product.get_mpz_t(), scales_[m].get_mpz_t());
        }
        if (sgn(sum) > 0 || (sgn(sum) < 0 && !stage_.only_rectified))
          sums[i].emplace_back(unit, sum);
      }
    }
    return sums;
  }

  /// The stage's bound holds for its partial sums too.
  NarrowRun narrow() const {
    Terms terms{&stage_};
    bool reads_words = true;
    for (std::size_t k = 0; k < stage_.units.size(); ++k) {
      Integer size = abs(offsets_[k]);
      for (std::size_t m = 0; m < operands_.size(); ++m) {
        const Stage& before = plan_.of(operands_[m].node);
        reads_words = reads_words && bits_of(before.bound) < 64;
        for (auto& [column, weight] : operands_[m].map->entries(stage_.units[k])) {
          weight *= scales_[m];
          if (bits_of(weight) >= 64) return {};
          size += abs(weight) * before.bound;
          terms.places.push_back(before.start + column);
          terms.weights.push_back(weight.get_si());
        }
      }
      if (bits_of(size) >= 126) return {};
      stage_.bound = std::max(stage_.bound, size);
      terms.offsets.push_back(to_machine(offsets_[k]));
      terms.ends.push_back(terms.places.size());
    }
    return [terms = std::move(terms), reads_words](Int128* values) {
      reads_words ? terms.add_up<std::int64_t>(values) : terms.add_up<Int128>(values);
    };
  }

 private:
  /// A place is a position among the values of all stages.
  struct Terms {
    const Stage* stage;
    std::vector<Int128> offsets = {};
    std::vector<std::size_t> ends = {};
    std::vector<std::uint32_t> places = {};
    std::vector<std::int64_t> weights = {};

    template <class Value>
    void add_up(Int128* values) const {
      Int128* own = values + stage->start;
      for (std::size_t k = 0, term = 0; k < ends.size(); ++k) {
        Int128 sum = offsets[k];
        for (; term < ends[k]; ++term)
          sum += Int128{weights[term]} * static_cast<Value>(values[places[term]]);
        own[stage->units[k]] = sum;
      }
    }
  };

  const std::vector<Operand>& operands_;
  Stage& stage_;
  Plan& plan_;
  std::vector<Integer> offsets_;
  std::vector<Integer> scales_;
};

bool has_convolution(const Affine& node) {
  return std::ranges::any_of(node.operands,
                             [](const Operand& a) { return a.map->convolution().has_value(); });
}

/// Some rows, and of those the given columns, which are in increasing order.
Matrix chosen_columns(const Matrix& matrix, const Indices& rows, const Indices& columns) {
  std::vector<Entries> chosen;
  for (const std::uint32_t row : rows) {
    spend(dot_steps(64.0 * std::min(matrix.stored(row), columns.size()), matrix.bits(), 1));
    Entries& own = chosen.emplace_back();
    const auto keep = [&](std::size_t place, Integer value) {
      if (value != 0) own.emplace_back(place, std::move(value));
    };
    if (columns.size() <= matrix.stored(row)) {
      for (std::size_t k = 0; k < columns.size(); ++k) keep(k, matrix.numerator(row, columns[k]));
      continue;
    }
    matrix.for_row(row, [&](std::size_t j, std::size_t place) {
      const auto found = std::ranges::lower_bound(columns, j);
      if (found != columns.end() && *found == j) keep(found - columns.begin(), matrix.cell(place));
    });
  }
  return {chosen, columns.size(), matrix.denominator()};
}

/// Adds the products of a form with the columns of a convolution, and returns their count. At one
/// position the channels of a group read the same values, so they are added up four at a time.
double add_kernel_products(const LinearMap& map, const std::int64_t* weights,
                           const std::vector<std::int64_t>& form, Int128* sums) {
  const Convolution& shape = map.convolution().value();
  const std::size_t area = shape.output_area();
  const std::size_t writes = shape.output_channels / shape.groups;
  const std::size_t filter = map.stored(0);
  std::vector<std::pair<std::int64_t, const std::int64_t*>> live;
  std::vector<Int128> own(filter);
  double products = 0;
  for (std::size_t first = 0; first < shape.output_channels; first += writes) {
    for (std::size_t position = 0; position < area; ++position) {
      live.clear();
      for (std::size_t channel = first; channel < first + writes; ++channel) {
        const std::int64_t factor = form[channel * area + position];
        if (factor != 0) live.emplace_back(factor, weights + channel * filter);
      }
      if (live.empty()) continue;
      products += 1.0 * live.size() * filter;
      while (live.size() % 4 != 0) live.emplace_back(0, weights);
      for (std::size_t k = 0; k < live.size(); k += 4) {
        const auto [a, b, c, d] = std::array{live[k], live[k + 1], live[k + 2], live[k + 3]};
        for (std::size_t t = 0; t < filter; ++t) {
          own[t] += Int128{a.first} * a.second[t] + Int128{b.first} * b.second[t] +
                    Int128{c.first} * c.second[t] + Int128{d.first} * d.second[t];
        }
      }
      map.for_row(first * area + position, [&](std::size_t j, std::size_t place) {
        sums[j] += own[place - first * filter];
      });
      std::ranges::fill(own, 0);
    }
  }
  return products;
}

/// Rounded up.
Integer largest_row_sum(const LinearMap& map) {
  const Convolution shape = map.as_convolution();
  const Matrix& filters = map.weights();
  const std::array<Integer, 2> signs = {1, -1};
  Integer largest = 0;
  Integer sum;
  for (std::size_t i = 0; i < filters.rows(); ++i) {
    spend(dot_steps(filters.stored(i) + shape.output_area() * (shape.taps() + 1.0), filters.bits(),
                    1));
    std::vector<Integer> by_tap(shape.taps());
    filters.with_cells([&](const auto& cells) {
      filters.for_row(i, [&](std::size_t j, std::size_t place) {
        filters.add_multiple(by_tap[j % by_tap.size()], place, signs[cells[place] < 0 ? 1 : 0]);
      });
    });
    for (std::size_t position = 0; position < shape.output_area(); ++position) {
      sum = 0;
      shape.for_taps(position, [&](std::size_t /*input*/, std::size_t tap) { sum += by_tap[tap]; });
      if (sum > largest) largest = sum;
    }
  }
  return ceiling_of(largest, 0, filters.denominator());
}

/// Adds to each row's bounds the least and the greatest that its product with x can be. Those are
/// (w · (u + l) ∓ |w| · (u − l))/2.
void add_extreme_sums(const LinearMap& map, const std::vector<Interval>& x,
                      std::vector<Interval>& sums) {
  std::vector<Rational> ends;
  ends.reserve(2 * x.size());
  for (const auto& [lower, upper] : x) ends.insert(ends.end(), {lower, upper});
  const Matrix whole = row_of(ends);
  std::vector<Integer> totals(x.size());
  std::vector<Integer> widths(x.size());
  for (const auto& [k, end] : whole.entries(0)) {
    totals[k / 2] += end;
    widths[k / 2] += k % 2 == 0 ? Integer(-end) : end;
  }
  Entries stored;
  for (std::uint32_t j = 0; j < totals.size(); ++j) {
    if (totals[j] != 0) stored.emplace_back(j, totals[j]);
  }
  const Matrix as_row({stored}, x.size(), 1);
  const bool is_point = std::ranges::count(widths, 0) == std::ssize(widths);
  const Integer denominator = 2 * whole.denominator() * map.weights().denominator();
  Integer middle;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    spend(
        dot_steps((is_point ? 1.0 : 4.0) * map.stored(i), map.weights().bits(), whole.bits() + 1));
    map.convolution() ? map.kernel_product(middle, i, totals)
                      : dot(middle, map.weights(), i, as_row, 0);
    Integer spread = 0;
    if (!is_point) {
      map.for_row(i, [&](std::size_t j, std::size_t place) {
        if (widths[j] == 0) return;
        Integer size = map.numerator(place);
        mpz_abs(size.get_mpz_t(), size.get_mpz_t());
        mpz_addmul(spread.get_mpz_t(), size.get_mpz_t(), widths[j].get_mpz_t());
      });
    }
    spend(dot_steps(16, bits_of(middle) + bits_of(spread),
                    bits_of(denominator) + bits_of(sums[i].lower) + bits_of(sums[i].upper)));
    sums[i].lower += fraction(middle - spread, denominator);
    sums[i].upper += fraction(middle + spread, denominator);
    require_room(4.0 * sums.size(), bits_of(sums[i].lower) + bits_of(sums[i].upper));
  }
}

/// The node with its numbers rounded to the grid.
struct GridAffine {
  std::vector<GridOperand> operands;
  /// Rounded down.
  std::vector<std::int64_t> bias;

  static const GridAffine& of(const GridBounds& bounds, std::size_t v) {
    return std::any_cast<const GridAffine&>(*bounds.grid().prepared[v]);
  }

  /// How far that rounding may move each value.
  Int128 slack(const GridBounds& bounds) const {
    Int128 sum = 1;
    for (const GridOperand& operand : operands) {
      if (operand.rounded) sum += scaled_up(bounds.of(operand.node).reach, operand.exponent - 1);
      require_on_grid(sum < grid_limit);
    }
    return sum;
  }

  Int128 underflow(const GridBounds& bounds, std::size_t k) const {
    const int tiny = 1 - static_cast<int>(bounds.problem().floats.value().top);
    const int bits = bounds.grid().bits;
    Int128 sum = scaled_up(8 * k, tiny + bits);
    for (const GridOperand& operand : operands) {
      sum += scaled_up(8 * k * Int128{operand.terms}, tiny + bits + 30 + operand.exponent) +
             scaled_up(8 * k * bounds.of(operand.node).reach, tiny);
    }
    return sum;
  }
};

}  // namespace

Operand operand_of(std::size_t node, Matrix weights) {
  return {node, std::make_shared<const LinearMap>(std::move(weights))};
}

Matrix zero_row(std::size_t length) { return {std::vector<Entries>(1), length, 1}; }

Rational read_doubt(const Object& fields, std::size_t version) {
  if (!fields.has("doubt")) return 0;
  require(version >= 3, "a doubt is of a later version");
  Rational doubt = fields.number("doubt");
  require_that(doubt, Is::above, 0, "doubt");
  return doubt;
}

Affine Affine::read(const Graph& graph, const Json& value, std::size_t version) {
  const Object fields(value, {"width", key, "bias", "roundings", "rounds", "doubt"});
  Affine node{fields.count("width", 1, max_width)};
  node.bias = fields.row("bias", node.width);
  if (fields.has("roundings")) node.roundings = fields.count("roundings", 0, max_width);
  node.rounds_once = fields.has("rounds");
  require(
      !node.rounds_once || (version >= 3 && fields.text("rounds") == "once" && node.roundings > 0U),
      "rounds must be once, in a node of version 3 that has roundings");
  node.doubt = read_doubt(fields, version);
  for (const Object& operand : fields.objects(key, {"node", "weights", "convolution"})) {
    const std::size_t source = operand.count("node", 0, graph.size() - 1);
    auto map = std::make_shared<const LinearMap>(operand, graph[source].width);
    require(map->rows() == node.width, "an operand gives ", map->rows(), " values, not ",
            node.width);
    node.operands.push_back({source, std::move(map)});
  }
  return node;
}

Indices Affine::sources() const {
  Indices nodes;
  for (const Operand& operand : operands) nodes.push_back(operand.node);
  return nodes;
}

void Affine::mark_needs(const Indices& units, Needs& needs) const {
  for (const auto& [source, map] : operands) {
    if (map->convolution()) needs.add_all(source);
    if (needs.has_all(source)) continue;
    for (const std::uint32_t unit : units) {
      for (const auto& entry : map->entries(unit)) needs.add(source, {&entry.first, 1});
    }
  }
}

std::optional<Affine> Affine::pruned(Indices& units, const std::vector<Indices>& kept) const {
  if (has_convolution(*this)) return std::nullopt;
  Affine node = *this;
  node.width = units.size();
  node.bias = chosen_columns(bias, {0}, units);
  for (Operand& operand : node.operands) {
    operand =
        operand_of(operand.node, chosen_columns(operand.map->weights(), units, kept[operand.node]));
  }
  return node;
}

void Affine::prepare(Stage& stage, Plan& plan) const {
  const auto sums = std::make_shared<const Sums>(*this, stage, plan);
  stage.values = [sums](Batch& batch) { return sums->values(batch); };
  if (!has_convolution(*this)) stage.narrow = [sums] { return sums->narrow(); };
}

void Affine::require_model(const Floats& floats, std::size_t v) const {
  require(roundings.has_value(), "node ", v, " has no roundings");
  for (const auto& [node, map] : operands) {
    if (roundings == 0U || map->weights().bits() <= floats.top) continue;
    const Integer limit = floats.huge() * map->weights().denominator();
    for (std::size_t place = 0; place < map->places(); ++place)
      require(abs(map->numerator(place)) < limit, "a weight of node ", v, " may overflow");
  }
}

std::vector<Rational> Affine::run_in_floats(const FloatRun& run) const {
  const auto rounded = [&](const Rational& x) {
    return roundings == 0U || rounds_once ? x : nearest_float(x, run.floats);
  };
  std::vector<Rational> sums(width);
  for (std::size_t i = 0; i < width; ++i) {
    for (const auto& [source, map] : operands) {
      for (const auto& [j, numerator] : map->entries(i)) {
        const Rational weight = rounded(fraction(numerator, map->weights().denominator()));
        sums[i] = rounded(sums[i] + rounded(times(weight, run.values[source][j])));
      }
    }
    sums[i] = rounded(sums[i] + rounded(bias.at(0, i)));
    if (rounds_once) sums[i] = nearest_float(sums[i], run.floats);
  }
  return sums;
}

/// The weights of each operand, rounded away from 0.
std::any Affine::for_runs() const {
  std::vector<Words> rounded;
  for (const auto& [source, map] : operands) {
    const Matrix& weights = map->weights();
    require_room(map->places(), weights.bits());
    spend(dot_steps(64.0 * map->places(), weights.bits(), 1));
    std::vector<Integer> numerators(map->places());
    for (std::size_t k = 0; k < numerators.size(); ++k) numerators[k] = map->numerator(k);
    rounded.push_back(words_of(numerators, weights.denominator()));
  }
  return rounded;
}

bool Affine::bound_errors(ErrorPass& pass, std::size_t v) const {
  const auto& rounded = std::any_cast<const std::vector<Words>&>(pass.prepared[v]);
  ErrorPass::Bounds& bounds = pass.bounds[v];
  // Bounds on 1 + |w| + |x| for any term, and on what rounding a weight hides of its error.
  Integer extent = Integer(1) << pass.point();
  Integer hidden = 0;
  for (std::size_t m = 0; m < operands.size(); ++m) {
    const ErrorPass::Kept& source = pass.kept[operands[m].node];
    const long exponent = rounded[m].exponent;
    if (exponent + word_bits > pass.top) return false;
    extent += ceiling_of(1, pass.point() + exponent + word_bits) +
              ceiling_of(1, source.reach.exponent + word_bits);
    hidden += ceiling_of(1, exponent + source.errors.exponent + word_bits);
  }
  for (std::size_t i = 0; i < width; ++i) {
    Integer size = ceiling_of(abs(bias.numerator(0, i)), pass.point(), bias.denominator());
    Integer& error = bounds.errors[i];
    std::size_t terms = 0;
    for (std::size_t m = 0; m < operands.size(); ++m) {
      const ErrorPass::Kept& source = pass.kept[operands[m].node];
      const Words& weights = rounded[m];
      spend(256 + 3.0 * operands[m].map->stored(i));
      Int128 sizes = 0;
      Int128 errors = 0;
      operands[m].map->for_row(i, [&](std::size_t j, std::size_t place) {
        const std::int64_t weight = std::abs(weights.cells[place]);
        sizes += Int128{weight} * source.reach.cells[j];
        errors += Int128{weight} * source.errors.cells[j];
        terms += static_cast<std::size_t>(weight != 0 && source.reach.cells[j] != 0);
      });
      size += ceiling_of(from_machine(sizes), weights.exponent + source.reach.exponent);
      error += ceiling_of(from_machine(errors), weights.exponent + source.errors.exponent);
    }
    if (!pass.is_known(v)) bounds.magnitudes[i] = size;
    bounds.local[i] = hidden * terms;
    if (roundings.value() == 0 || size == 0) continue;
    const std::size_t k = *roundings + terms;
    // No partial sum exceeds the larger of the positive terms' sum and the negative terms'.
    const Integer partial = std::min(size, ceiling_of(size + bounds.magnitudes[i] + error, -1));
    if (2 * k > std::size_t{1} << pass.digits) return false;
    const Integer own =
        ceiling_of(size * *roundings + partial * terms, 0, (Integer(1) << pass.digits) - k) +
        ceiling_of(8 * k * extent * (terms + 1), 1 - pass.top);
    if (!pass.is_finite(size + own)) return false;
    bounds.local[i] += own;
    error += own;
  }
  return true;
}

void Affine::follow_errors(const ErrorPass& pass, std::size_t v, ErrorForm& form) const {
  const auto& rounded = std::any_cast<const std::vector<Words>&>(pass.prepared[v]);
  for (std::size_t m = 0; m < operands.size(); ++m) {
    const std::int64_t* weights = rounded[m].cells.data();
    const LinearMap& map = *operands[m].map;
    Int128* sums = form.add_share(operands[m].node, form.own.exponent + rounded[m].exponent);
    if (map.convolution()) {
      spend(add_kernel_products(map, weights, form.own.cells, sums));
      continue;
    }
    double products = 0;
    for (std::size_t i = 0; i < width; ++i) {
      if (form.own.cells[i] == 0) continue;
      products += map.stored(i);
      map.for_row(i, [&, factor = form.own.cells[i]](std::size_t j, std::size_t place) {
        sums[j] += Int128{factor} * weights[place];
      });
    }
    spend(products);
  }
}

std::optional<DriftStep> Affine::drift() const {
  Integer gain = 0;
  for (const Operand& operand : operands) gain += largest_row_sum(*operand.map);
  return DriftStep{std::max<Integer>(gain, 1), ceiling_of(largest_magnitude(bias, 0)), doubt};
}

// By the triangle inequality.
void Affine::require_stretch(const Stretches& known, std::size_t v, const Rational& bound) const {
  Rational sum = 0;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    require(known.norms.contains({v, k}), "no earlier claim bounds the norm of operand ", k);
    sum += times(known.norms.at({v, k}), known.of(operands[k].node));
  }
  require_that(sum, Is::at_most, bound, "the operands' sum, and bound");
}

ExactValues Affine::first_bounds(const ExactBounds& bounds) const {
  std::vector<Interval> ends = single_numbers(values_of(bias, 0));
  for (const auto& [source, map] : operands) add_extreme_sums(*map, bounds.of(source).ends, ends);
  const std::optional<Floats>& floats = bounds.problem().floats;
  const bool errs = floats && roundings > 0U;
  if (!errs && doubt == 0) return {std::move(ends)};
  std::vector<Rational> errors(width, doubt == 0 ? 0 : times(doubt, 1 + bounds.largest_reach()));
  for (std::size_t i = 0; i < width && errs; ++i) {
    Rational size = abs(bias.at(0, i));
    Rational extent = 1;
    std::size_t k = roundings.value_or(0);
    for (const auto& [source, map] : operands) {
      for (const auto& [j, numerator] : map->entries(i)) {
        const Rational w = fraction(abs(numerator), map->weights().denominator());
        const Interval& x = bounds.of(source).ends[j];
        const Rational reach = std::max<Rational>(-x.lower, x.upper);
        size += times(w, reach);
        extent += w + reach;
        ++k;
      }
    }
    require_that(size, Is::below, Rational(1) << floats->top, "a run may overflow at value ", i);
    errors[i] += times(floats->gamma(k), size) + (8 * k * extent >> (floats->top - 1));
  }
  for (std::size_t i = 0; i < width; ++i) {
    ends[i] = {ends[i].lower - errors[i], ends[i].upper + errors[i]};
    require_room(4.0 * width, bits_of(ends[i].lower) + bits_of(ends[i].upper));
  }
  return {std::move(ends), errors_of(std::move(errors))};
}

void Affine::pull_back(ExactPass& pass, std::size_t v) const {
  const auto* errors = v < pass.bounds.bounded() ? pass.bounds.of(v).errors.get() : nullptr;
  for (std::size_t i = 0; i < width; ++i) {
    const Rational& c = pass.coefficients[v][i];
    if (c == 0) continue;
    pass.total += times(c, bias.at(0, i));
    if (errors != nullptr) pass.total -= times(abs(c), (*errors)[i]);
  }
  for (const auto& [source, map] : operands)
    map->add_transposed_product(pass.coefficients[v], pass.coefficients[source]);
}

std::any Affine::on_grid(int bits) const {
  GridAffine rounded;
  for (const Operand& operand : operands) rounded.operands.push_back(round_weights(operand));
  rounded.bias.resize(width);
  // The values of one channel of a convolution have the same bias.
  const auto round_bias = [&](const auto& cells) {
    std::int64_t last = 0;
    bias.for_row(0, [&](std::size_t i, std::size_t place) {
      if (place == 0 || cells[place] != cells[place - 1]) {
        const Int128 value = scaled_down(bias.at(0, i), bits);
        last = fitted(value, value).lower;
      }
      rounded.bias[i] = last;
    });
  };
  spend(dot_steps(width, bias.bits(), 1));
  bias.with_cells(round_bias);
  return rounded;
}

GridValues Affine::first_bounds(const GridBounds& bounds) const {
  const GridAffine& rounded = GridAffine::of(bounds, bounds.bounded());
  const std::optional<Floats>& floats = bounds.problem().floats;
  std::size_t k = roundings.value_or(0);
  const bool errs = floats && k > 0;
  for (const GridOperand& operand : rounded.operands) k += operand.terms;
  const Int128 gamma = errs ? -scaled_down(Rational(-floats->gamma(k)), 62) : 0;
  Int128 least_error = errs ? rounded.underflow(bounds, k) : 0;
  if (doubt != 0)
    least_error -= scaled_down(times(-doubt, 1 + bounds.largest_reach()), bounds.grid().bits);
  const Int128 slack = rounded.slack(bounds);

  struct Span {
    Int128 lower, upper, size;
  };
  std::vector<Span> sums;
  for (const std::int64_t b : rounded.bias)
    sums.push_back({b - slack, b + slack, std::abs(b) + slack});
  for (const GridOperand& operand : rounded.operands) {
    const std::vector<Ends>& x = bounds.of(operand.node).ends;
    double work = 0;
    for (std::size_t i = 0; i < width; ++i) work += 4.0 * operand.map->stored(i) + 16;
    spend(work);
    for (std::size_t i = 0; i < width; ++i) {
      // Twice the middle and twice the radius, which need no test of a weight's sign.
      Int128 middle = 0;
      Int128 radius = 0;
      operand.map->for_row(i, [&](std::size_t j, std::size_t place) {
        const std::int64_t w = operand.weights[place];
        middle += Int128{w} * (x[j].upper + x[j].lower);
        radius += Int128{std::abs(w)} * (x[j].upper - x[j].lower);
      });
      sums[i].lower += scaled_down((middle - radius) / 2, operand.exponent);
      sums[i].upper += scaled_up((middle + radius) / 2, operand.exponent);
      if (!errs) continue;
      Int128 size = 0;
      operand.map->for_row(i, [&](std::size_t j, std::size_t place) {
        size += Int128{std::abs(operand.weights[place])} * std::max(-x[j].lower, x[j].upper);
      });
      sums[i].size += scaled_up(size, operand.exponent);
    }
  }
  std::vector<Ends> ends;
  std::vector<std::int64_t> errors;
  for (const auto& [lower, upper, size] : sums) {
    // A size within the grid is far from overflow in any precision.
    require_on_grid(size < grid_limit);
    const Int128 error = scaled_up(gamma * size, -62) + least_error;
    ends.push_back(fitted(lower - error, upper + error));
    if (errs || doubt != 0) errors.push_back(static_cast<std::int64_t>(error));
  }
  return {std::move(ends), errors_of(std::move(errors))};
}

template <std::size_t L>
void Affine::pull_back(GridPass<L>& pass, std::size_t v) const {
  const GridBounds& bounds = pass.bounds();
  const GridAffine& rounded = GridAffine::of(bounds, v);
  const Share<L>& c = pass.coefficients(v);
  if (c.is_zero()) return;
  const auto slack = static_cast<std::int64_t>(rounded.slack(bounds));
  const auto* errors = v < bounds.bounded() ? bounds.of(v).errors.get() : nullptr;
  pass.add_least(c, [&bias = rounded.bias, slack, errors](std::uint32_t i) {
    const std::int64_t error = slack + (errors != nullptr ? (*errors)[i] : 0);
    return Ends{bias[i] - error, bias[i] + error};
  });
  for (const GridOperand& operand : rounded.operands) {
    Share<L>& share = pass.add_share(operand.node);
    pass.work += transposed_product(operand, c, bounds.of(operand.node).live, share);
    for (std::size_t l = 0; l < L; ++l) share.exponents[l] = c.exponents[l] + operand.exponent;
  }
}
template void Affine::pull_back(GridPass<1>&, std::size_t) const;
template void Affine::pull_back(GridPass<wide>&, std::size_t) const;

}  // namespace hullproof_check
