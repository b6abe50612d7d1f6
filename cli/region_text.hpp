// What `verify` and `robust` share: options, and a counterexample for people and for --json.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "command.hpp"
#include "hullproof/exact/precision.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof::cli {

class PrecisionOption {
 public:
  void declare(Command& command);
  std::optional<Precision> value() const;
  /// "in real arithmetic", or with every float run.
  std::string words() const;

 private:
  std::optional<std::string> name_;
};

/// The value of --range.
ValueRange range_named(const std::string& text);

bool is_float32(const Vector& values);
nlohmann::json witness_fields(const Witness& witness);

}  // namespace hullproof::cli
