#include "hullproof/exact/sparse_vector.hpp"

#include <algorithm>
#include <map>

#include "hullproof/exact/linear_system.hpp"

namespace hullproof {

SparseVector sparse_vector(IntegerVector values) {
  SparseVector vector;
  for (std::uint32_t j = 0; j < values.size(); ++j) {
    if (values[j] != 0) vector.push_back({j, std::move(values[j])});
  }
  return vector;
}

IntegerVector dense_vector(const SparseVector& vector, std::size_t length) {
  IntegerVector values(length);
  for (const auto& [j, value] : vector) values[j] = value;
  return values;
}

void make_primitive(SparseVector& vector) {
  IntegerVector values(vector.size());
  for (std::size_t k = 0; k < values.size(); ++k) values[k].swap(vector[k].value);
  make_primitive(values);
  for (std::size_t k = 0; k < values.size(); ++k) values[k].swap(vector[k].value);
}

std::vector<SparseVector> columns_of(const std::vector<SparseVector>& rows, std::size_t columns) {
  std::vector<SparseVector> result(columns);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    for (const auto& [j, value] : rows[i]) result[j].push_back({i, value});
  }
  return result;
}

void SparseSum::add(const Integer& factor, const SparseVector& vector) {
  for (const auto& [j, value] : vector) {
    if (is_touched_[j] == 0) touched_.push_back(j);
    is_touched_[j] = 1;
    mpz_addmul(sums_[j].get_mpz_t(), factor.get_mpz_t(), value.get_mpz_t());
  }
}

void SparseSum::add(const SparseVector& weights, const std::vector<SparseVector>& vectors) {
  for (const auto& [k, weight] : weights) add(weight, vectors[k]);
}

SparseVector SparseSum::take() {
  for (const std::uint32_t j : touched_) is_touched_[j] = 0;
  std::erase_if(touched_, [&](std::uint32_t j) { return sums_[j] == 0; });
  if (!std::ranges::is_sorted(touched_)) std::ranges::sort(touched_);
  SparseVector sum;
  sum.reserve(touched_.size());
  for (const std::uint32_t j : touched_) {
    sum.push_back({j, sums_[j]});
    sums_[j] = 0;
  }
  touched_.clear();
  return sum;
}

std::optional<ScaledVector> weights_for(const std::vector<SparseVector>& vectors,
                                        const SparseVector& total, const Budget& budget) {
  std::map<std::uint32_t, std::size_t> equations;
  for (const SparseVector& vector : vectors) {
    for (const SparseEntry& entry : vector) equations.try_emplace(entry.index, equations.size());
  }
  IntegerVector right(equations.size());
  for (const auto& [j, value] : total) {
    if (!equations.contains(j)) return std::nullopt;
    right[equations[j]] = value;
  }
  IntegerMatrix matrix(equations.size(), vectors.size());
  for (std::size_t k = 0; k < vectors.size(); ++k) {
    for (const auto& [j, value] : vectors[k]) matrix(equations[j], k) = value;
  }
  return solve(matrix, right, budget);
}

}  // namespace hullproof
