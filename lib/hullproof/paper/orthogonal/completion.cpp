// With S = 2^bits and A the integer weights, this factors M = S²I − AAᵀ as UUᵀ in integers. It is
// Cholesky's method with three columns a row in place of one, so that no step leaves a remainder:
//
//   Mᵢᵢ = p² + q² + r², with p just under √Mᵢᵢ, and q and r coprime and near √p;
//   Mⱼᵢ = aⱼp + bⱼq + cⱼr, with aⱼ the rounded quotient, and bⱼ and cⱼ near √p too.
//
// Three such squares exist only for some Mᵢᵢ modulo 8. The slack in (a, b, c) steers the next
// diagonal entry to one of those, so that a fourth or fifth column is rare after the first row.
#include "hullproof/paper/orthogonal/completion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

using Triple = std::array<Integer, 3>;

/// Whether value − p² can be a prime of the form 4k + 1, or twice one.
bool suits_three_squares(const Integer& value) {
  const unsigned long residue = mpz_fdiv_ui(value.get_mpz_t(), 8);
  return residue % 4 != 0 && residue != 7 && mpz_perfect_square_p(value.get_mpz_t()) == 0;
}

/// Cornacchia's method: x and y with x² + y² = prime, for a prime of the form 4k + 1.
std::pair<Integer, Integer> two_squares(const Integer& prime) {
  Integer base = 2;
  while (mpz_jacobi(base.get_mpz_t(), prime.get_mpz_t()) != -1) ++base;
  Integer root;
  mpz_powm(root.get_mpz_t(), base.get_mpz_t(), Integer(prime / 4).get_mpz_t(), prime.get_mpz_t());
  for (Integer above = prime; root * root > prime;) root = std::exchange(above, root) % root;
  return {root, sqrt(prime - root * root)};
}

std::optional<Triple> three_squares(const Integer& value) {
  for (Integer p = sqrt(value); 2 * p * p > value; --p) {
    const Integer rest = value - p * p;
    const bool doubled = rest % 2 == 0;
    const Integer odd = doubled ? rest / 2 : rest;
    // With 24 rounds GMP runs the Baillie–PSW test alone, which no known composite passes.
    if (odd % 4 != 1 || mpz_probab_prime_p(odd.get_mpz_t(), 24) == 0) continue;
    const auto [x, y] = two_squares(odd);
    return doubled ? Triple{p, x + y, x - y} : Triple{p, x, y};
  }
  return std::nullopt;
}

/// Writes integers as ap + bq + cr.
class Pivot {
 public:
  explicit Pivot(const Triple& squares) : p_(squares[0]), q_(squares[1]), r_(squares[2]) {
    Integer one;
    mpz_gcdext(one.get_mpz_t(), u_.get_mpz_t(), v_.get_mpz_t(), q_.get_mpz_t(), r_.get_mpz_t());
  }

  /// The shortest (b, c) for the nearest a, or a solution that many steps from it.
  Triple split(const Integer& value, int a_steps = 0, int bc_steps = 0) const {
    const Integer a = nearest_quotient(value, p_) + a_steps;
    const Integer rest = value - a * p_;
    const Integer k = nearest_quotient(rest * (u_ * r_ - v_ * q_), q_ * q_ + r_ * r_) + bc_steps;
    return {a, u_ * rest - k * r_, v_ * rest + k * q_};
  }

  /// One that leaves of `diagonal` a sum of three squares, if such a solution is near.
  Triple steered_split(const Integer& value, const Integer& diagonal) const {
    for (const int a_steps : {0, 1, -1, 2}) {
      for (const int bc_steps : {0, 1, -1, 2}) {
        const auto [a, b, c] = split(value, a_steps, bc_steps);
        if (suits_three_squares(diagonal - a * a - b * b - c * c)) return {a, b, c};
      }
    }
    return split(value);
  }

 private:
  Integer p_, q_, r_;
  /// uq + vr = 1.
  Integer u_, v_;
};

Integer row_product(const std::vector<std::int64_t>& left, const std::vector<std::int64_t>& right) {
  Int128 sum = 0;
  for (std::size_t k = 0; k < left.size(); ++k) sum += Int128{left[k]} * right[k];
  return to_integer(sum);
}

Integer row_product(const IntegerVector& left, const IntegerVector& right) {
  Integer sum;
  for (std::size_t k = 0; k < left.size(); ++k) {
    mpz_addmul(sum.get_mpz_t(), left[k].get_mpz_t(), right[k].get_mpz_t());
  }
  return sum;
}

/// The rows of [A U], one for each input that is read, as U grows.
template <class Cell>
class Completion {
 public:
  Completion(const Layer& layer, std::vector<std::size_t> inputs, int bits)
      : inputs_(std::move(inputs)),
        scale_(Integer(1) << bits),
        rows_(inputs_.size(), std::vector<Cell>(layer.units.size())) {
    for (std::size_t u = 0; u < layer.units.size(); ++u) {
      for (const Term& term : layer.units[u].terms) {
        const Rational weight = term.weight * scale_;
        if (weight.get_den() != 1) throw InputError("a weight has too many binary places");
        store(rows_[std::ranges::lower_bound(inputs_, term.input) - inputs_.begin()][u],
              weight.get_num());
      }
    }
  }

  std::optional<std::vector<Unit>> run(const Budget& budget) {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      budget.poll();
      if (too_large_ || !complete_row(i)) return std::nullopt;
      rows_[i] = {};
    }
    return std::move(added_);
  }

 private:
  /// No weight of an orthogonal layer is above 1, which also keeps row_product from overflowing.
  void store(Cell& cell, const Integer& value) {
    if (abs(value) > scale_) {
      too_large_ = true;
    } else if constexpr (std::is_same_v<Cell, Integer>) {
      cell = value;
    } else {
      cell = value.get_si();
    }
  }

  Integer diagonal(std::size_t i) const {
    return scale_ * scale_ - row_product(rows_[i], rows_[i]);
  }

  void add_lone_unit(std::size_t i, const Integer& weight) {
    if (weight != 0) added_.push_back({{{inputs_[i], fraction(weight, scale_)}}});
  }

  bool complete_row(std::size_t i) {
    IntegerVector below(rows_.size() - i - 1);
    parallel_blocks(below.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) below[k] = -row_product(rows_[i], rows_[i + 1 + k]);
    });
    Integer rest = diagonal(i);
    if (mpz_perfect_square_p(rest.get_mpz_t()) != 0 &&
        std::ranges::all_of(below, [](const Integer& entry) { return entry == 0; })) {
      add_lone_unit(i, sqrt(rest));
      return true;
    }
    if (rest < scale_) return false;
    while (!suits_three_squares(rest)) {
      const int spare = suits_three_squares(rest - 4) ? 2 : 1;
      add_lone_unit(i, spare);
      rest -= spare * spare;
    }
    const std::optional<Triple> squares = three_squares(rest);
    if (!squares) return false;

    const Pivot pivot(*squares);
    std::vector<Triple> entries(1 + below.size(), *squares);
    parallel_blocks(below.size(), 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        entries[k + 1] =
            k == 0 ? pivot.steered_split(below[0], diagonal(i + 1)) : pivot.split(below[k]);
      }
    });
    for (std::size_t column = 0; column < 3; ++column) {
      std::vector<Term>& terms = added_.emplace_back().terms;
      terms.reserve(entries.size());
      for (std::size_t k = 0; k < entries.size(); ++k) {
        const Integer& entry = entries[k][column];
        store(rows_[i + k].emplace_back(), entry);
        if (entry != 0) terms.push_back({inputs_[i + k], fraction(entry, scale_)});
      }
    }
    return true;
  }

  std::vector<std::size_t> inputs_;
  Integer scale_;
  std::vector<std::vector<Cell>> rows_;
  std::vector<Unit> added_;
  bool too_large_ = false;
};

}  // namespace

std::optional<std::vector<Unit>> orthogonal_completion(const Layer& layer, int bits,
                                                       const Budget& budget) {
  std::vector<bool> is_read(layer.inputs);
  for (const Unit& unit : layer.units) {
    for (const Term& term : unit.terms) is_read[term.input] = true;
  }
  std::vector<std::size_t> read;
  std::vector<Unit> identity;
  for (std::size_t input = 0; input < layer.inputs; ++input) {
    if (is_read[input]) {
      read.push_back(input);
    } else {
      identity.push_back({{{input, 1}}});
    }
  }
  if (read.size() > max_completion_inputs) {
    throw InputError(
        fmt::format("a layer reads {} inputs, and an orthogonal one is built for at most {}",
                    read.size(), max_completion_inputs));
  }
  // Products of 53 bits by 53 leave room for the sum of a row of 2^20.
  auto added = bits <= 53 && layer.units.size() < 1'000'000
                   ? Completion<std::int64_t>(layer, read, bits).run(budget)
                   : Completion<Integer>(layer, read, bits).run(budget);
  if (added) added->insert(added->end(), identity.begin(), identity.end());
  return added;
}

}  // namespace hullproof
