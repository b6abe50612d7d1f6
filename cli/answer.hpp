#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "hullproof/jobs/job.hpp"

namespace hullproof::cli {

/// What a command has to say, in its two forms: the keys of --json, and a few plain lines.
struct Answer {
  nlohmann::json fields = nlohmann::json::object();
  std::string text;
  /// The lines that follow VERIFIED, since the last line must not hide a failure.
  std::string closing;
  /// One more key of --json: an array that may be too long to hold, and is written entry by entry.
  struct LongArray {
    std::string key;
    std::size_t size;
    /// As from json_text.
    std::function<std::string(std::size_t)> entry;
  };
  std::optional<LongArray> long_array = {};

  /// Names in `words` come from `printable`. Whatever else could end the line is escaped.
  void line(const std::string& words);
  /// A line that no claim of the certificate backs, marked so. `key` names it in --json.
  void uncertified(const std::string& key, const std::string& words);
  /// The same for a key alone.
  void uncertified(const std::string& key);
  /// A PASSED line, or a closing line that begins with UNDECIDED or FAILED.
  void verdict(Outcome outcome, const std::string& words);
  /// A verdict for each, the failures last.
  void verdicts(std::vector<Expectation> expectations);
  /// Adds `points`, `dimensions` and `classes`.
  void count(const Counts& counts);
};

/// In ASCII, which sends no control character of Unicode's to a terminal. On one line by default.
std::string json_text(const nlohmann::json& value, int indent = -1);

/// To standard error, on a line of its own.
void remark(const std::string& message);
void warn(const std::string& message);
/// Shows the message on a terminal's last line, at most ten times a second.
void show_progress(const std::string& message);
void clear_progress();
/// Keeps the message for `log_progress`, where standard error is no terminal.
void note_progress(const std::string& message);
/// Writes the latest such message as a line: after ten seconds, and then ever more rarely, down to
/// once a minute.
void log_progress();

}  // namespace hullproof::cli
