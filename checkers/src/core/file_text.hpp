// The text of a plain or a gzipped file.
#pragma once

#include <string>

namespace hullproof_check {

struct FileText {
  std::string text;
  /// The number of bytes that it was stored in.
  std::size_t stored = 0;
};

/// As with the program gzip, packed data may be several members, and then only zeros.
FileText read_text(const std::string& path);

}  // namespace hullproof_check
