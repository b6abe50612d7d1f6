#include "hullproof/testing/solvers/shell_command.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <locale>
#include <thread>

#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

namespace fs = std::filesystem;

bool is_plain(char c) {
  return std::isalnum(c, std::locale::classic()) ||
         std::string_view("/._-").find(c) != std::string_view::npos;
}
bool has_plain_name(const fs::path& path) { return std::ranges::all_of(path.native(), is_plain); }

/// Leaves the child unreaped, so that its number still names its process group.
bool has_ended(pid_t child) {
  siginfo_t found{};
  if (waitid(P_PID, child, &found, WEXITED | WNOHANG | WNOWAIT) == 0) return found.si_pid != 0;
  throw InputError("the solver's exit status is lost, since this process ignores SIGCHLD");
}

}  // namespace

std::string last_line_of(const fs::path& path) {
  std::ifstream file(path);
  std::string last;
  for (std::string line; std::getline(file, line);) {
    if (!trimmed(line).empty()) last = trimmed(line);
  }
  return last;
}

ShellCommand::ShellCommand(std::string command, std::vector<std::string> placeholders,
                           Budget budget)
    : command_(std::move(command)),
      placeholders_(std::move(placeholders)),
      budget_(std::move(budget)) {
  const fs::path usual = fs::absolute(fs::temp_directory_path());
  std::string folder = (has_plain_name(usual) ? usual : "/tmp") / "hullproof-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    throw InputError(fmt::format("cannot create {}: {}", folder, std::strerror(errno)));
  }
  scratch_ = folder;
}

ShellCommand::~ShellCommand() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

std::string ShellCommand::harmless(const std::string& path, std::size_t place) const {
  const fs::path file = fs::absolute(path);
  const bool is_harmless = has_plain_name(file.filename()) && access(file.c_str(), X_OK) != 0;
  if (is_harmless && has_plain_name(path) && !path.starts_with('-')) return path;
  // A relative path stays one, for a command such as `cat ./{}`.
  const fs::path folder = (fs::path(path).is_absolute() ? scratch_ : "." / fs::relative(scratch_)) /
                          std::to_string(place);
  fs::remove_all(folder);
  // A link to the folder keeps a model's external data beside it.
  if (is_harmless) {
    fs::create_directory_symlink(file.parent_path(), folder);
    return folder / file.filename();
  }
  std::string name = file.filename();
  std::ranges::replace_if(name, std::not_fn(is_plain), '_');
  fs::create_directory(folder);
  fs::copy_file(file, folder / name);
  fs::permissions(folder / name, fs::perms::owner_read);
  return folder / name;
}

std::string ShellCommand::script_for(std::vector<std::string> values, std::size_t files) const {
  for (std::size_t k = 0; k < files; ++k) values[k] = harmless(values[k], k);
  std::string script = command_;
  for (std::size_t k = 0; k < values.size(); ++k) {
    for (std::size_t at = 0; (at = script.find(placeholders_[k], at)) != std::string::npos;)
      script.replace(at, placeholders_[k].size(), values[k]);
  }
  return script;
}

std::optional<int> ShellCommand::wait_status(const std::string& script, double seconds) const {
  // New files, which nothing that an earlier call has left running can write to.
  for (const char* name : {"out", "err"}) fs::remove(scratch_ / name);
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
  std::array<const char*, 5> arguments = {"sh", "-c", script.c_str(), "solver", nullptr};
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

ShellCommand::Ending ShellCommand::run(const std::vector<std::string>& values, std::size_t files,
                                       double seconds) const {
  const std::optional<int> status = wait_status(script_for(values, files), seconds);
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
