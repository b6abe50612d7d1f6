// What goes to standard error.
#pragma once

#include <string>

namespace hullproof::cli {

/// On a line of its own.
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
