#pragma once

#include "hullproof/io/points/arff_tokens.hpp"
#include "hullproof/io/points/sparse_rows.hpp"

namespace hullproof {

struct ArffCell {
  std::size_t column;
  ArffToken token;
};

/// Gathers the rows of a sparse ARFF file, at a cost that grows with the cells that they give, and
/// with the columns whose omitted value is not the number 0.
class SparseTable {
 public:
  /// `omitted` has the value of each column in a row that leaves it out.
  SparseTable(const InputFile& file, Columns columns, const std::vector<ArffToken>& omitted,
              const ReadOptions& options);

  /// The cells are in increasing order of column. Throws InputError, without a place.
  void add(std::uint32_t line, const std::vector<ArffCell>& given);
  Records finish();

 private:
  bool is_text(std::size_t column) const;
  bool is_missing(const ArffCell& cell) const;

  const InputFile& file_;
  Columns columns_;
  const ReadOptions& options_;
  /// The cells that every row has unless it gives others.
  std::vector<ArffCell> defaults_;
  /// Their indices are columns of the file until the levels are known.
  std::vector<SparseRow> rows_;
  Labels labels_;
  std::vector<Labels> factors_;
  Rows dropped_;
};

}  // namespace hullproof
