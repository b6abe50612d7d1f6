// Elimination modulo one prime finds the shape of the kernel, and those of its vectors whose
// entries are short fractions, as nearly all are in tables of data. Only the others need long
// numbers, and only on the columns that they use. A rank modulo a prime is never too high, so
// vectors that pass the exact test are a whole basis.
#include "hullproof/exact/sparse_kernel.hpp"

#include <flint/ulong_extras.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "hullproof/exact/linear_system.hpp"

namespace hullproof {
namespace {

using Residues = std::vector<std::uint64_t>;
using Positions = std::vector<std::uint32_t>;
constexpr std::uint64_t modulus = (std::uint64_t{1} << 61) - 1;

void add_residues(Residues& sum, std::uint64_t factor, const Residues& term) {
  if (factor == 0) return;
  const std::uint64_t quotient = n_mulmod_precomp_shoup(factor, modulus);
  for (std::size_t k = 0; k < sum.size(); ++k) {
    const std::uint64_t value = sum[k] + n_mulmod_shoup(factor, term[k], quotient, modulus);
    sum[k] = std::min(value, value - modulus);
  }
}

/// The solutions of some equations modulo the prime, as each bound unknown in terms of the open.
class ModularKernel {
 public:
  explicit ModularKernel(std::size_t length) : open_(length), places_(length), bound_(length) {
    std::iota(open_.begin(), open_.end(), 0);
    std::iota(places_.begin(), places_.end(), 0);
  }

  bool is_zero() const { return open_.empty(); }

  /// False if the equation follows from the earlier ones.
  bool add(const SparseVector& equation) {
    Residues rest(open_.size());
    for (const auto& [j, value] : equation) {
      const std::uint64_t residue = mpz_fdiv_ui(value.get_mpz_t(), modulus);
      if (is_open(j)) {
        rest[places_[j]] = n_addmod(rest[places_[j]], residue, modulus);
      } else {
        add_residues(rest, residue, bound_[j]);
      }
    }
    // Binding the first unknown that occurs keeps the echelon form.
    std::size_t first = places_.size();
    for (std::size_t k = 0; k < rest.size(); ++k) {
      if (rest[k] != 0) first = std::min<std::size_t>(first, open_[k]);
    }
    if (first == places_.size()) return false;
    bind(first, rest);
    return true;
  }

  /// For each open unknown in turn: the unknowns that are not 0 if it alone is 1, and their values.
  std::vector<std::pair<Positions, Residues>> basis() const {
    std::vector<std::pair<Positions, Residues>> vectors;
    for (std::uint32_t last = 0; last < places_.size(); ++last) {
      if (!is_open(last)) continue;
      auto& [support, values] = vectors.emplace_back();
      for (std::uint32_t j = 0; j <= last; ++j) {
        const std::uint64_t value = j == last ? 1 : is_open(j) ? 0 : bound_[j][places_[last]];
        if (value == 0) continue;
        support.push_back(j);
        values.push_back(value);
      }
    }
    return vectors;
  }

 private:
  bool is_open(std::size_t j) const { return places_[j] < places_.size(); }

  void bind(std::size_t unknown, Residues& rest) {
    const std::size_t place = places_[unknown];
    const auto remove = [&](auto& list) {
      const auto value = std::exchange(list[place], list.back());
      list.pop_back();
      return value;
    };
    places_[open_.back()] = place;
    places_[unknown] = places_.size();
    remove(open_);
    Residues own(open_.size());
    const std::uint64_t pivot = remove(rest);
    add_residues(own, modulus - n_invmod(pivot, modulus), rest);
    for (Residues& earlier : bound_) {
      if (!earlier.empty()) add_residues(earlier, remove(earlier), own);
    }
    bound_[unknown] = std::move(own);
  }

  Positions open_;
  /// The position of each unknown in `open_`, or the count of unknowns if it is bound.
  Positions places_;
  std::vector<Residues> bound_;
};

/// Euclid's algorithm, stopped early. Few residues have a fraction this short by chance.
std::optional<Rational> short_fraction(std::uint64_t residue) {
  constexpr std::int64_t limit = 1 << 28;
  std::int64_t large = modulus;
  std::int64_t small = residue;
  std::int64_t previous = 0;
  std::int64_t current = 1;
  while (small >= limit) {
    previous = std::exchange(current, previous - large / small * current);
    large = std::exchange(small, large % small);
  }
  return std::abs(current) < limit ? std::optional(fraction(small, current)) : std::nullopt;
}

/// Empty if some value is no short fraction.
SparseVector short_vector(const Positions& support, const Residues& residues) {
  Vector values;
  for (const std::uint64_t residue : residues) {
    std::optional<Rational> value = short_fraction(residue);
    if (!value) return {};
    values.push_back(std::move(*value));
  }
  SparseVector vector = sparse_vector(over_common_denominator(values).numerators);
  for (SparseEntry& entry : vector) entry.index = support[entry.index];
  return vector;
}

/// The kernel of the chosen rows, among the vectors that are 0 outside `support`.
std::vector<SparseVector> long_kernel(const std::vector<SparseVector>& rows, Positions chosen,
                                      const std::set<std::uint32_t>& support) {
  const auto is_inside = [&](const SparseEntry& entry) { return support.contains(entry.index); };
  std::erase_if(chosen, [&](std::uint32_t i) { return std::ranges::none_of(rows[i], is_inside); });
  const Positions columns(support.begin(), support.end());
  IntegerMatrix equations(chosen.size(), columns.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const SparseEntry& entry : rows[chosen[i]]) {
      if (!is_inside(entry)) continue;
      equations(i, std::ranges::lower_bound(columns, entry.index) - columns.begin()) = entry.value;
    }
  }
  std::vector<SparseVector> basis;
  for (IntegerVector& vector : kernel(equations)) {
    for (SparseEntry& entry : basis.emplace_back(sparse_vector(std::move(vector))))
      entry.index = columns[entry.index];
  }
  return basis;
}

bool are_in_kernel(const std::vector<SparseVector>& vectors, const std::vector<SparseVector>& rows,
                   std::size_t length) {
  const std::vector<SparseVector> by_index = columns_of(vectors, length);
  SparseSum products(vectors.size());
  return std::ranges::all_of(rows, [&](const SparseVector& row) {
    products.add(row, by_index);
    return products.take().empty();
  });
}

}  // namespace

SparseKernel sparse_kernel(const std::vector<SparseVector>& rows, std::size_t length,
                           const Budget& budget) {
  SparseKernel found;
  ModularKernel modular(length);
  for (std::uint32_t i = 0; i < rows.size() && !modular.is_zero(); ++i) {
    if (i % 64 == 0) budget.poll();
    if (modular.add(rows[i])) found.spanning.push_back(i);
  }
  std::set<std::uint32_t> long_support;
  for (const auto& [support, residues] : modular.basis()) {
    SparseVector vector = short_vector(support, residues);
    if (vector.empty()) {
      long_support.insert(support.begin(), support.end());
    } else {
      found.basis.push_back(std::move(vector));
    }
  }
  if (!long_support.empty()) {
    for (SparseVector& vector : long_kernel(rows, found.spanning, long_support))
      found.basis.push_back(std::move(vector));
    std::ranges::sort(found.basis, {}, [](const SparseVector& own) { return own.back().index; });
  }
  if (found.basis.size() + found.spanning.size() == length &&
      are_in_kernel(found.basis, rows, length)) {
    return found;
  }
  // The prime divides a minor, or a long fraction has passed for a short one.
  found.spanning.resize(rows.size());
  std::iota(found.spanning.begin(), found.spanning.end(), 0);
  for (std::uint32_t j = 0; j < length; ++j) long_support.insert(j);
  found.basis = long_kernel(rows, found.spanning, long_support);
  return found;
}

}  // namespace hullproof
