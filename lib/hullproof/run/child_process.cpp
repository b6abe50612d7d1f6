#include "hullproof/run/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

namespace hullproof {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void require_call(bool has_worked, const std::string& program) {
  if (!has_worked) throw std::system_error(errno, std::generic_category(), "cannot run " + program);
}

class Child {
 public:
  Child(const std::vector<std::string>& command, int input, int output) {
    std::vector<char*> arguments;
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    // posix_spawn cannot ask for a signal at the parent's death.
    id_ = fork();
    require_call(id_ >= 0, command[0]);
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  Child(const Child&) = delete;
  ~Child() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    wait();
  }

  int wait() {
    int status = 0;
    const pid_t id = std::exchange(id_, 0);
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace

ProgramOutput output_of(
    const std::vector<std::string>& command,
    const std::function<void(const std::function<void(std::string_view)>&)>& input,
    const std::function<void()>& poll) {
  const Stream given(fdopen(memfd_create("input", MFD_CLOEXEC), "w"), std::fclose);
  require_call(given != nullptr, command[0]);
  input([&](std::string_view piece) { std::fwrite(piece.data(), 1, piece.size(), given.get()); });
  require_call(std::fseek(given.get(), 0, SEEK_SET) == 0 && std::ferror(given.get()) == 0,
               command[0]);

  std::array<int, 2> ends = {};
  require_call(pipe2(ends.data(), O_CLOEXEC) == 0, command[0]);
  const Stream reading(fdopen(ends[0], "r"), std::fclose);
  Stream writing(fdopen(ends[1], "w"), std::fclose);
  Child child(command, fileno(given.get()), ends[1]);
  writing.reset();

  std::string text;
  std::vector<char> room(1 << 16);
  for (pollfd ready = {ends[0], POLLIN, 0};; poll()) {
    if (::poll(&ready, 1, 50) <= 0) continue;
    const ssize_t size = read(ends[0], room.data(), room.size());
    require_call(size >= 0, command[0]);
    if (size == 0) return {child.wait(), std::move(text)};
    text.append(room.data(), size);
  }
}

}  // namespace hullproof
