// Tells a comment from a row whose first value starts with #, as a colour or a ticket's number
// does.
#pragma once

#include <functional>
#include <map>

#include "hullproof/io/points/records.hpp"
#include "hullproof/io/points/table_sample.hpp"

namespace hullproof {

enum class RowKind { data, comment, doubtful };

class CommentRule {
 public:
  explicit CommentRule(const TableSample& sample);

  /// From the cells alone.
  RowKind kind_of(const TableRow& row) const;
  /// The role of the first column settles some doubts.
  RowKind kind_of(const TableRow& row, const Columns& columns) const;

 private:
  /// What the cells after the first hold.
  struct Rest {
    /// Of the columns of numbers, and of those in which this row has a number or lacks one.
    std::size_t numeric = 0;
    std::size_t values = 0;
    /// A word that other rows have in its column.
    bool is_known = false;
  };

  Rest rest_of(const TableRow& row) const;
  /// Whether it has the width of the table, and more than one filled cell.
  bool has_shape_of_data(const TableRow& row) const;

  std::optional<bool> wanted_;
  Dialect dialect_;
  std::vector<bool> numeric_;
  /// Whether a blank follows some separator in the data.
  bool is_spaced_ = false;
  /// For each column of words, how often each occurs. One in a row without # counts twice.
  std::vector<std::map<std::string, std::size_t, std::less<>>> words_;
};

/// The first cell without its #.
std::string_view after_mark(const TableRow& row);

}  // namespace hullproof
