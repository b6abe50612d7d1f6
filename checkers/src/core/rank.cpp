// A minor that is not 0 modulo a prime is not 0. One that is 0 modulo primes whose product exceeds
// Hadamard's bound is 0. So the first prime nearly always settles a true claim.
#include "rank.hpp"

#include <bit>
#include <span>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// Adds a multiple of `term`. The sums stay below 2^63, and are reduced no further than that takes.
HULLPROOF_CHECK_WIDE void add_multiple(std::span<std::uint64_t> sums, std::uint32_t factor,
                                       const std::uint32_t* term, std::uint64_t prime) {
  // Above any product of two residues.
  const std::uint64_t multiple = prime << 32;
  for (std::size_t j = 0; j < sums.size(); ++j) {
    const std::uint64_t sum = sums[j] + std::uint64_t{factor} * term[j];
    sums[j] = sum - (-(sum >> 63) & multiple);
  }
}

/// The prime is from 2^30 to 2^31, so that a product of two residues is below 2^62.
bool has_rank_modulo(const Matrix& matrix, std::size_t least, std::uint64_t prime) {
  spend(dot_steps(32.0 * matrix.rows() * matrix.columns(), matrix.bits(), 31));
  // For each column, perhaps a row that is 0 before it and 1 there, without those zeros.
  std::vector<std::vector<std::uint32_t>> kept(matrix.columns());
  std::size_t rank = 0;
  for (std::size_t i = 0; i < matrix.rows() && rank < least; ++i) {
    std::vector<std::uint64_t> row(matrix.columns());
    for (const auto& [j, value] : matrix.entries(i)) row[j] = mpz_fdiv_ui(value.get_mpz_t(), prime);
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (row[j] == 0 || (row[j] %= prime) == 0) continue;
      const std::span<std::uint64_t> rest = std::span(row).subspan(j);
      spend(32 + 2.0 * rest.size());
      if (!kept[j].empty()) {
        add_multiple(rest, prime - row[j], kept[j].data(), prime);
        continue;
      }
      Integer inverse = row[j];
      mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), Integer(prime).get_mpz_t());
      for (const std::uint64_t value : rest)
        kept[j].push_back(value % prime * inverse.get_ui() % prime);
      require_room(1.0 * ++rank * matrix.columns(), 63);
      break;
    }
  }
  return rank >= least;
}

}  // namespace

bool has_rank(const Matrix& matrix, std::size_t least) {
  const std::size_t minor_bits = least * (matrix.bits() + std::bit_width(least));
  Integer prime = 1 << 30;
  for (std::size_t bits = 0; bits <= minor_bits; bits += 30) {
    spend(1e4);
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    require(bits_of(prime) <= 31, "the numbers are too long for the test of rank");
    if (has_rank_modulo(matrix, least, prime.get_ui())) return true;
  }
  return false;
}

}  // namespace hullproof_check
