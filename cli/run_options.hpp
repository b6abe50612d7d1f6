#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "command.hpp"
#include "hullproof/certificate/certificate.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof::cli {

/// An answer in its two forms: the keys of --json, and a few plain lines.
struct Answer {
  nlohmann::json fields = nlohmann::json::object();
  std::string text;

  void line(const std::string& words) { text += words + '\n'; }
  /// Adds `points`, `dimensions` and `classes`.
  void count(const Points& points);
};

/// The options that every certifying command has, and the start and end of its run.
struct RunOptions {
  std::optional<std::string> output;
  bool json = false;
  std::optional<double> time_limit;
  std::optional<std::uint64_t> threads;
  std::optional<std::uint64_t> seed;

  void declare(Command& command);
  /// Starts the clock, and makes Ctrl-C end the search as the time limit does.
  Budget start() const;
  /// Checks the certificate, writes it if -o was given, and only then prints the answer.
  /// A certificate without claims is neither checked nor written.
  void finish(const Certificate& certificate, Answer answer) const;
  void print(const Answer& answer) const;
};

void warn(const std::string& message);

}  // namespace hullproof::cli
