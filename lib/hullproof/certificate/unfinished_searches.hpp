// The key `unfinished` of a certificate (docs/certificate.md): searches that a later run can go on
// with. They are no claims, and no checker reads them.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/regions/unfinished.hpp"

namespace hullproof {

/// One entry of the key's array. Only one of its subtrees is in memory at a time.
void write_unfinished(const UnfinishedEntry& entry, const ByteSink& sink);

/// From the key `radius` of an object that no checker has seen. Throws InputError.
Rational unchecked_radius(const Json& entry);

/// A plain or gzipped certificate that has not been checked, and its unfinished searches.
struct EarlierRun {
  Certificate certificate;
  std::vector<UnfinishedEntry> searches;
};
/// It spools the searches as it reads them. Throws InputError, whose message does not name the
/// file.
EarlierRun read_earlier_run(const std::string& path);

}  // namespace hullproof
