// The record of what lay between the user's files and the certificate.
#pragma once

#include "object.hpp"

namespace hullproof_check {

/// The record in words. It is a report that the checker cannot test, and says so.
std::string describe_reading(const Json& value, std::size_t version);

}  // namespace hullproof_check
