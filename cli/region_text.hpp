// What `verify` and `robust` share: options, and a counterexample for people and for --json.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "command.hpp"
#include "hullproof/io/networks/stored_graph.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof::cli {

class PrecisionOption {
 public:
  void declare(Command& command);
  std::optional<Precision> value() const;
  bool is_real() const { return name_ == "real"; }

 private:
  std::optional<std::string> name_;
};

/// "in real arithmetic", or with every float run; and before that, for which scores if `of_scores`.
std::string arithmetic_words(const StoredGraph& stored, bool of_scores,
                             std::optional<Precision> precision);

/// The value of --range.
ValueRange range_named(const std::string& text);

bool is_float32(const Vector& values);
nlohmann::json witness_fields(const Witness& witness);

}  // namespace hullproof::cli
