#include "hullproof/run/budget.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

namespace hullproof {

Budget Budget::share(double fraction) const {
  Budget shorter = *this;
  if (deadline) shorter.limit_to(fraction * seconds_left());
  return shorter;
}

Budget Budget::within(double seconds) const {
  Budget shorter = *this;
  shorter.limit_to(seconds);
  if (deadline) shorter.deadline = std::min(shorter.deadline, deadline);
  return shorter;
}

Budget Budget::quiet() const {
  Budget silent = *this;
  silent.on_progress = {};
  return silent;
}

Budget Budget::within_step(std::function<std::string()> name) const {
  Budget result = *this;
  if (!on_progress) return result;
  result.on_progress = [report = on_progress, name = std::move(name)](const std::string& message) {
    report(name() + ": " + message);
  };
  return result;
}

Budget Budget::with_grace() const {
  Budget longer = *this;
  longer.deadline.reset();
  const auto end = std::make_shared<std::atomic<Clock::time_point>>(Clock::time_point::max());
  longer.interrupted = [strict = *this, end] {
    if (end->load() == Clock::time_point::max() && strict.exhausted()) {
      end->store(Clock::now() + std::chrono::seconds(1));
    }
    return Clock::now() >= end->load();
  };
  return longer;
}

}  // namespace hullproof
