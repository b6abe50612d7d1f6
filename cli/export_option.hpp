#pragma once

#include <optional>
#include <string>

#include "hullproof/jobs/export.hpp"
#include "run.hpp"

namespace hullproof::cli {

/// --export, for a command that builds a network.
class ExportOption {
 public:
  void declare(Command& command);
  std::optional<ExportOptions> options() const;

  /// Run::finish, with the export. `points` are the job's, if it has any. If there is a network
  /// that no precision holds, the certificate is still saved, and the result is Exit::bad_input.
  Exit finish(const Run& run, const Certified& result, bool has_network,
              const std::optional<Exported>& onnx, const Points* points, Answer answer) const;

 private:
  std::optional<std::string> path_;
  std::optional<std::string> precision_;
};

}  // namespace hullproof::cli
