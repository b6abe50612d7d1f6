// Runs hullproof-check-lean, the checker that is proved right (docs/lean.md).
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hullproof/certificate/certificate.hpp"

namespace hullproof {

enum class Checker { cpp, lean };

/// "cpp" or "lean".
inline const char* checker_name(Checker checker) {
  return checker == Checker::lean ? "lean" : "cpp";
}

/// A VNN-LIB file that the program reads for itself, and its options of the same names.
struct LeanProperty {
  std::string path;
  bool scores = false;
  bool real = false;
};

struct LeanRequest {
  std::optional<LeanProperty> property = {};
  /// The program's limits on time and memory guard against other people's files. A certificate
  /// that a search has just made needs none.
  bool is_foreign = false;
};

class LeanChecker {
 public:
  /// The program is that which the variable HULLPROOF_LEAN names, or else the one in this folder.
  /// Throws InputError if it is not there.
  explicit LeanChecker(const std::string& folder);

  /// The statements that it proves, on at most thread_limit() threads. `poll` is called while it
  /// runs, and may throw to end it. Throws Rejected.
  std::vector<std::string> check(const Certificate& certificate, const LeanRequest& request,
                                 const std::function<void()>& poll) const;

 private:
  std::string program_;
};

}  // namespace hullproof
