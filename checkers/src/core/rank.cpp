// A minor that is not 0 modulo a prime is not 0. One that is 0 modulo primes whose product exceeds
// Hadamard's bound is 0. So the first prime nearly always settles a true claim.
#include "rank.hpp"

#include <bit>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The prime is below 2^31, so that two products fit in 64 bits.
std::size_t rank_modulo(const Matrix& matrix, std::uint64_t prime) {
  spend(dot_steps(32.0 * matrix.rows() * matrix.columns(), matrix.bits(), 31));
  // Each row that is kept is 0 in the pivot columns of those before it.
  std::vector<std::pair<std::size_t, std::vector<std::uint64_t>>> kept;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    std::vector<std::uint64_t> row(matrix.columns());
    for (const auto& [j, value] : matrix.entries(i)) row[j] = mpz_fdiv_ui(value.get_mpz_t(), prime);
    spend(kept.size());
    for (const auto& [pivot, earlier] : kept) {
      if (row[pivot] == 0) continue;
      spend(4.0 * row.size());
      const std::uint64_t factor = prime - row[pivot];
      for (std::size_t j = 0; j < row.size(); ++j)
        row[j] = (row[j] * earlier[pivot] + factor * earlier[j]) % prime;
    }
    const std::size_t pivot =
        std::ranges::find_if(row, [](std::uint64_t value) { return value != 0; }) - row.begin();
    if (pivot < row.size()) kept.emplace_back(pivot, std::move(row));
    require_room(1.0 * kept.size() * matrix.columns(), 63);
  }
  return kept.size();
}

}  // namespace

bool has_rank(const Matrix& matrix, std::size_t least) {
  const std::size_t minor_bits = least * (matrix.bits() + std::bit_width(least));
  Integer prime = 1 << 30;
  for (std::size_t bits = 0; bits <= minor_bits; bits += 30) {
    spend(1e4);
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    require(bits_of(prime) <= 31, "the numbers are too long for the test of rank");
    if (rank_modulo(matrix, prime.get_ui()) >= least) return true;
  }
  return false;
}

}  // namespace hullproof_check
