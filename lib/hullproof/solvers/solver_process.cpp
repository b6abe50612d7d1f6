#include "hullproof/solvers/solver_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "hullproof/formats/names.hpp"
#include "hullproof/formats/output_file.hpp"
#include "hullproof/formats/table_writer.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/solvers/answer_text.hpp"

namespace hullproof {
namespace {

std::string last_line_of(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string last;
  for (std::string line; std::getline(file, line);) {
    if (!trimmed(line).empty()) last = trimmed(line);
  }
  return last;
}

/// The command with a variable for the instance's path in place of each {}, in quotes or not. So no
/// file name is read as shell code.
std::string script_of(std::string command) {
  if (command.find("{}") == std::string::npos) command += " {}";
  std::string script = "hullproof_instance=$1; ";
  // The quotes and brackets that are open, the innermost last.
  std::string open = "(";
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char c = command[at];
    const char inside = open.back();
    if (command.compare(at, 2, "{}") == 0) {
      script += inside == '"'    ? "${hullproof_instance}"
                : inside == '\'' ? R"('"$hullproof_instance"')"
                                 : R"("$hullproof_instance")";
      ++at;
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

SolverProcess::SolverProcess(const std::string& command, double seconds, Precision precision,
                             Budget budget)
    : script_(script_of(command)),
      seconds_(seconds),
      precision_(precision),
      budget_(std::move(budget)) {
  std::string folder = std::filesystem::temp_directory_path() / "hullproof-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw InputError(fmt::format("cannot create {}: {}", folder, std::strerror(errno)));
  }
  scratch_ = folder;
}

SolverProcess::~SolverProcess() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

std::optional<int> SolverProcess::run(const std::string& path) const {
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
  const char* arguments[] = {"sh", "-c", script_.c_str(), "solver", path.c_str(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, "/bin/sh", &files, &attributes, const_cast<char**>(arguments), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw InputError(fmt::format("cannot run the solver: {}", std::strerror(error)));

  Budget allowed;
  allowed.limit_to(seconds_);
  bool ended = false;
  for (; !ended && !allowed.exhausted() && !budget_.exhausted(); ended = has_ended(child)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (ended) return status;
  budget_.poll();
  return std::nullopt;
}

SolverAnswer SolverProcess::solve(const std::string& path) const {
  const auto broken = [](std::string remark) {
    return SolverAnswer{SolverAnswer::Verdict::broken, {}, std::move(remark)};
  };
  const std::optional<int> status = run(path);
  if (!status) return broken(fmt::format("did not finish in {} s", seconds_));
  if (WIFSIGNALED(*status)) return broken(fmt::format("died of signal {}", WTERMSIG(*status)));
  if (const int code = WEXITSTATUS(*status); code != 0) {
    const std::string complaint = in_quotes(last_line_of(scratch_ / "err").substr(0, 200));
    if (code == 126 || code == 127) throw InputError("--solver cannot be run: " + complaint);
    return broken(fmt::format("exited with {}: {}", code, complaint));
  }
  try {
    return parse_answer(last_line_of(scratch_ / "out"), precision_);
  } catch (const InputError& error) {
    return broken(std::string("its last line is no answer: ") + error.what());
  }
}

SolverAnswer SolverProcess::solve(const Points& points) const {
  const std::string path = scratch_ / "instance.csv";
  write_file(path, csv_text(points));
  return solve(path);
}

}  // namespace hullproof
