// Finds where a table's data starts, below its title, header and units. What may be a row of data
// is left to the reader, which names its fault.
#pragma once

#include <span>

#include "hullproof/io/points/table_comments.hpp"

namespace hullproof {

using SampleRows = std::span<const TableRow>;

struct HeaderAndBody {
  std::optional<TableRow> header;
  /// The rest of the sample.
  SampleRows body;
};

/// Throws InputError for a first row that may as well be a header as data.
HeaderAndBody split_off_header(const InputFile& file, const TableSample& sample,
                               const CommentRule& comments, const Request& request);

}  // namespace hullproof
