#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "command.hpp"
#include "hullproof/answers/answers.hpp"
#include "text.hpp"

namespace hullproof::cli {

/// "VERIFIED", and by which checker unless it is the usual one.
std::string verified_words(const Document& answer);

/// Ends a run that was stopped with nothing to give, and has said so.
struct GivenUp {
  Exit status;
};

/// One run of a command: the options that commands share, the job's control, and the way in which
/// every answer is written and ends.
class Run {
 public:
  /// -o for the certificate, --json, --time-limit, --threads, --seed and --checker.
  void declare(Command& command, const std::string& output_names = "-o,--output");
  /// Some of those alone, and --junit.
  void declare_json(Command& command);
  void declare_time_limit(Command& command, const std::string& help);
  void declare_threads(Command& command);
  void declare_seed(Command& command, const std::string& help);
  void declare_checker(Command& command);
  void declare_junit(Command& command);

  /// Starts the clock, and runs the job.
  template <class Job>
  auto operator()(const Job& job) {
    try {
      return run_job(job, start());
    } catch (const OutOfTime&) {
      start_writing();
      throw GivenUp{give_up()};
    }
  }

  /// Runs the job, and finishes.
  template <class Job>
  Exit conclude(const Job& job, const Describe& describe) {
    const auto result = (*this)(job);
    return finish(result, answer_of(job, result), describe);
  }

  /// The answer is whole: from here on, a stop lets the writing finish.
  void start_writing() const;
  /// Writes the certificate and the JUnit report, and prints the answer. The notices and VERIFIED
  /// follow its text, and then its closing lines; an outcome that is not met gets one if it has
  /// none.
  Exit finish(const Certified& result, Fields answer, const Describe& describe) const;
  /// Prints the answer as JSON, or else as it is described.
  void print(Fields answer, const Describe& describe) const;

  /// Called if the job is stopped with nothing to give.
  std::function<void()> on_giving_up;
  /// For VNN-LIB's interface, in which the command prints its own result, and any is a success.
  bool is_solver = false;

  bool has_json() const { return json_; }
  void limit_to(double seconds) { time_limit_ = std::min(seconds, time_limit_.value_or(seconds)); }
  bool has_junit() const { return junit_.has_value(); }
  std::uint64_t seed() const { return seed_; }

 private:
  Control start();
  /// For a job that was stopped with nothing to give.
  Exit give_up() const;
  Exit as_solver(Exit status) const;

  std::string name_;
  std::optional<std::string> output_;
  std::optional<std::string> junit_;
  bool json_ = false;
  std::optional<double> time_limit_;
  std::optional<std::uint64_t> threads_;
  std::uint64_t seed_ = 0;
  Checker checker_ = Checker::cpp;
  std::shared_ptr<class Watch> watch_;
};

}  // namespace hullproof::cli
