// The key `unfinished` of a certificate (docs/certificate.md): searches that a later run can go on
// with. They are no claims, and no checker reads them.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/regions/unfinished.hpp"

namespace hullproof {

/// One entry of the key's array. Only one of its subtrees is in memory at a time.
void write_unfinished(const UnfinishedEntry& entry, const ByteSink& sink);

/// Throws InputError for those of another release, and for damaged ones.
std::vector<UnfinishedEntry> decode_unfinished(const Certificate& certificate);

}  // namespace hullproof
