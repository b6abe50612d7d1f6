#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>

namespace hullproof {

/// Unwinds a search whose budget has run out, up to the caller that can keep what is proved.
class OutOfTime : public std::exception {
 public:
  const char* what() const noexcept override { return "stopped before an answer was reached"; }
};

/// What every search is given: when to stop, its seed, and where to report progress.
/// The two callbacks may be called from any thread.
struct Budget {
  using Clock = std::chrono::steady_clock;

  std::optional<Clock::time_point> deadline;
  std::function<bool()> interrupted;
  std::function<void(const std::string&)> on_progress;
  std::uint64_t seed = 0;

  void limit_to(double seconds) {
    deadline = Clock::now() +
               std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }
  /// Negative once the deadline has passed. There must be one.
  double seconds_left() const {
    return std::chrono::duration<double>(deadline.value() - Clock::now()).count();
  }
  bool exhausted() const {
    return (interrupted && interrupted()) || (deadline && Clock::now() >= *deadline);
  }
  void poll() const {
    if (exhausted()) throw OutOfTime();
  }
  void progress(const std::string& message) const {
    if (on_progress) on_progress(message);
  }
  /// For a step that may use only this fraction of the time that is left.
  Budget share(double fraction) const;
  /// For a step that may take so many seconds, if that much is left.
  Budget within(double seconds) const;
  /// For one of many steps, whose caller reports the progress.
  Budget quiet() const;
  /// For a step whose progress is reported after its name.
  Budget within_step(std::function<std::string()> name) const;
  /// For a step that turns what a search has found into evidence: it stops a second later.
  Budget with_grace() const;
};

}  // namespace hullproof
