// The competition's table of results, as a benchmark fills it and a later run goes on with it.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hullproof::cli {

/// The benchmark, the networks and the property.
using RowKey = std::array<std::string, 3>;

struct ResultRow {
  std::string verdict;
  std::string seconds;
};

/// The table says nothing of how a row came about. So a file beside it, with the ending .resume,
/// has a digest for each row that was written: of its verdict, and of all that this rests on.
class ResultsTable {
 public:
  /// The digest of the row at this place, if it had this verdict.
  using Digest = std::function<std::string(std::size_t, const std::string&)>;

  /// Takes over each row whose digest is still the same, and keeps the rows of other instances.
  /// Throws InputError rather than replace a table that it did not write.
  ResultsTable(std::string path, std::vector<RowKey> keys, Digest digest);

  const std::optional<ResultRow>& operator[](std::size_t k) const { return rows_[k]; }
  /// Writes the table, so that the run may end at any moment. Throws InputError.
  void set(std::size_t k, ResultRow row);

 private:
  void take_over(std::string_view text);

  std::string path_;
  std::vector<RowKey> keys_;
  Digest digest_;
  std::set<std::string, std::less<>> digests_;
  std::vector<std::optional<ResultRow>> rows_;
  std::string other_lines_;
};

}  // namespace hullproof::cli
