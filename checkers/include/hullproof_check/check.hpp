// The trusted kernel: checks a certificate (docs/certificate.md) in exact arithmetic.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hullproof_check {

struct Verdict {
  /// What was proved, a line each, worded from the fields that were checked.
  std::vector<std::string> statements;
  /// Why the certificate is rejected; empty if and only if all of it is verified.
  std::optional<std::string> rejection;
  /// What ran out, if the rejection is for that: the arithmetic that a certificate of its size may
  /// ask for, or the machine's memory.
  enum class Shortage { none, arithmetic, memory } shortage = Shortage::none;
};

/// Reads a plain or gzipped file as JSON, refusing repeated keys and deep nesting.
/// Throws std::runtime_error.
nlohmann::json read_document(const std::string& path);

/// Neither function throws: whatever goes wrong is a rejection. 0 threads means one a core;
/// the verdict does not depend on their number.
Verdict check(const nlohmann::json& document, unsigned threads = 0);
Verdict check_file(const std::string& path, unsigned threads = 0);

}  // namespace hullproof_check
