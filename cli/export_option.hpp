#pragma once

#include "run.hpp"

namespace hullproof::cli {

/// --export, for a command that builds a network.
class ExportOption {
 public:
  void declare(Command& command);

  /// Run::conclude, with the export. If there is a network that no precision holds, the certificate
  /// is still saved, and the result is Exit::bad_input.
  template <class Job>
  Exit conclude(Run& run, Job job, const Describe& describe) const {
    if (path_) job.onnx = options_;
    const auto result = run(job);
    return finish(run, result, result.onnx, answer_of(job, result), describe);
  }

 private:
  Exit finish(const Run& run, const Certified& result, const std::optional<Exported>& onnx,
              Fields answer, const Describe& describe) const;

  std::optional<std::string> path_;
  ExportOptions options_;
};

}  // namespace hullproof::cli
