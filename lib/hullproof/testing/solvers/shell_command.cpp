#include "hullproof/testing/solvers/shell_command.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// The command with a variable in place of each placeholder, in quotes or not. So no file name is
/// read as shell code.
std::string script_of(const std::string& command, const std::vector<std::string>& placeholders) {
  std::string script;
  for (std::size_t k = 0; k < placeholders.size(); ++k)
    script += fmt::format("hullproof_{}=${}; ", k, k + 1);
  // The quotes and brackets that are open, the innermost last.
  std::string open = "(";
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    const char inside = open.back();
    const auto found = std::ranges::find_if(placeholders, [&](const std::string& own) {
      return command.compare(at, own.size(), own) == 0;
    });
    if (found != placeholders.end()) {
      const std::string variable = fmt::format("${{hullproof_{}}}", found - placeholders.begin());
      script += inside == '"'    ? variable
                : inside == '\'' ? "'\"" + variable + "\"'"
                                 : '"' + variable + '"';
      at += found->size() - 1;
      continue;
    }
    script += c;
    if (c == (inside == '(' ? ')' : inside)) {
      if (open.size() > 1) open.pop_back();
    } else if (inside != '\'' && c == '\\' && at + 1 < command.size()) {
      script += command[++at];
    } else if (inside == '(' ? c == '(' || c == '"' || c == '\''
                             : inside == '"' && c == '(' && command[at - 1] == '$') {
      open += c;
    }
  }
  return script;
}

/// Leaves the child unreaped, so that its number still names its process group.
bool has_ended(pid_t child) {
  siginfo_t found{};
  if (waitid(P_PID, child, &found, WEXITED | WNOHANG | WNOWAIT) == 0) return found.si_pid != 0;
  throw InputError("the solver's exit status is lost, since this process ignores SIGCHLD");
}

}  // namespace

std::string last_line_of(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string last;
  for (std::string line; std::getline(file, line);) {
    if (!trimmed(line).empty()) last = trimmed(line);
  }
  return last;
}

ShellCommand::ShellCommand(const std::string& command, const std::vector<std::string>& placeholders,
                           Budget budget)
    : script_(script_of(command, placeholders)), budget_(std::move(budget)) {
  std::string folder = std::filesystem::temp_directory_path() / "hullproof-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw InputError(fmt::format("cannot create {}: {}", folder, std::strerror(errno)));
  }
  scratch_ = folder;
}

ShellCommand::~ShellCommand() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

std::optional<int> ShellCommand::wait_status(const std::vector<std::string>& values,
                                             double seconds) const {
  // New files, which nothing that an earlier call has left running can write to.
  for (const char* name : {"out", "err"}) std::filesystem::remove(scratch_ / name);
  constexpr int writing = O_WRONLY | O_CREAT | O_EXCL;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (scratch_ / "out").c_str(), writing,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (scratch_ / "err").c_str(), writing,
                                   0600);
  // In a process group of its own, so that all that the shell has started can be ended with it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  std::vector<const char*> arguments = {"sh", "-c", script_.c_str(), "solver"};
  for (const std::string& value : values) arguments.push_back(value.c_str());
  arguments.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &files, &attributes,
                                const_cast<char**>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw InputError(fmt::format("cannot run the solver: {}", std::strerror(error)));

  const Budget allowed = budget_.within(seconds);
  bool ended = false;
  for (; !ended && !allowed.exhausted(); ended = has_ended(child)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (ended) return status;
  budget_.poll();
  return std::nullopt;
}

ShellCommand::Ending ShellCommand::run(const std::vector<std::string>& values,
                                       double seconds) const {
  const std::optional<int> status = wait_status(values, seconds);
  if (!status) return {fmt::format("did not finish in {} s", seconds), true};
  if (WIFSIGNALED(*status)) return {fmt::format("died of signal {}", WTERMSIG(*status))};
  const int code = WEXITSTATUS(*status);
  if (code == 0) return {};
  const std::string complaint = in_quotes(last_line_of(scratch_ / "err").substr(0, 200));
  if (code == 126 || code == 127)
    throw InputError(option("solver") + " cannot be run: " + complaint);
  return {fmt::format("exited with {}: {}", code, complaint)};
}

}  // namespace hullproof
