#include "hullproof/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <random>
#include <vector>

#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

namespace fs = std::filesystem;

std::string gzip_member(std::string_view bytes) {
  z_stream stream{};
  constexpr int gzip_wrapper = 16;
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_wrapper, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, deflateEnd);
  std::string member(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = member.size();
  deflate(&stream, Z_FINISH);  // Cannot fall short: the buffer has deflateBound's size.
  member.resize(stream.total_out);
  return member;
}

constexpr std::size_t gzip_block = 8 << 20;

/// A gzip file is a series of members (RFC 1952), so blocks can be compressed side by side.
std::string gzipped(std::string_view bytes) {
  std::vector<std::string> members(
      std::max<std::size_t>(1, (bytes.size() + gzip_block - 1) / gzip_block));
  parallel_for(members.size(), [&](std::size_t k) {
    members[k] = gzip_member(bytes.substr(k * gzip_block, gzip_block));
  });
  std::string whole;
  for (const std::string& member : members) whole += member;
  return whole;
}

/// This and the functions below return 0 or an errno.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) return errno;
  }
  return 0;
}

/// Writes all of a file to a descriptor.
using Contents = std::function<int(int)>;

struct Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) close(number);
  }

  int number;
};

/// Where a path leads.
struct Destination {
  fs::path path;
  std::optional<struct stat> existing = {};
  /// A descriptor of this process. Its file must keep what it holds, and what is printed later.
  int stream = -1;

  bool is_replaced() const { return stream < 0 && (!existing || S_ISREG(existing->st_mode)); }
};

Destination destination_of(const std::string& path) {
  std::error_code ignored;
  Destination found{fs::absolute(path, ignored)};
  if (struct stat status{}; stat(path.c_str(), &status) == 0) found.existing = status;
  for (int hops = 0; hops < 40 && fs::is_symlink(found.path, ignored); ++hops) {
    if (fs::equivalent(found.path.parent_path(), "/proc/self/fd", ignored)) {
      found.stream = std::stoi(found.path.filename());
      return found;
    }
    found.path = found.path.parent_path() / fs::read_symlink(found.path, ignored);
  }
  for (const int stream : {STDERR_FILENO, STDOUT_FILENO}) {
    if (struct stat status{}; found.existing && fstat(stream, &status) == 0 &&
                              status.st_dev == found.existing->st_dev &&
                              status.st_ino == found.existing->st_ino) {
      found.stream = stream;
    }
  }
  return found;
}

int obstacle_to(const Destination& target) {
  if (target.stream >= 0)
    return (fcntl(target.stream, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
  if (target.existing && S_ISDIR(target.existing->st_mode)) return EISDIR;
  if (access(target.path.c_str(), W_OK) != 0 && errno != ENOENT) return errno;
  if (target.path.filename().empty()) return ENOENT;
  return target.is_replaced() && access(target.path.parent_path().c_str(), W_OK) != 0 ? errno : 0;
}

/// A file's next contents. Where the file system allows, they have no name until they are whole, so
/// that no signal can leave a part behind.
class Draft {
 public:
  explicit Draft(const fs::path& folder)
      : name_(folder / fmt::format(".hullproof-{}-{:08x}", getpid(), std::random_device()())),
        file_(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666)),
        named_(file_.number < 0) {
    if (named_) file_.number = open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file_.number < 0) error_ = errno;
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    if (file_.number >= 0) unlink(name_.c_str());
  }

  int error() const { return error_; }

  int replace(const Destination& target, const Contents& write) const {
    if (error_ != 0) return error_;
    if (target.existing) fchmod(file_.number, target.existing->st_mode & 0777);
    if (const int error = write(file_.number); error != 0) return error;
    // Without this, a crash could leave the new name on an empty file.
    if (fsync(file_.number) != 0 && errno != EINVAL) return errno;
    const std::string own = fmt::format("/proc/self/fd/{}", file_.number);
    if (!named_ && linkat(AT_FDCWD, own.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return errno;
    }
    return rename(name_.c_str(), target.path.c_str()) == 0 ? 0 : errno;
  }

 private:
  fs::path name_;
  Descriptor file_;
  bool named_;
  int error_ = 0;
};

int write_contents(const std::string& path, const Contents& write) {
  const Destination target = destination_of(path);
  if (const int error = obstacle_to(target); error != 0) return error;
  if (target.stream >= 0) return write(target.stream);
  if (target.is_replaced()) return Draft(target.path.parent_path()).replace(target, write);
  const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return device.number < 0 ? errno : write(device.number);
}

void require_written(const std::string& path, int error) {
  if (error != 0) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

}  // namespace

void write_file(const std::string& path, std::string_view bytes) {
  write_file(path, [&](const ByteSink& sink) { sink(bytes); });
}

void write_file(const std::string& path, const std::function<void(const ByteSink&)>& produce) {
  const bool packs = path.ends_with(".gz");
  // The members of a packed file do not depend on the number of threads.
  const std::size_t room = packs ? 8 * gzip_block : 1 << 20;
  const auto write = [&](int descriptor) {
    int error = 0;
    std::string held;
    const auto flush = [&] {
      if (error == 0)
        error = write_all(descriptor, packs ? std::string_view(held = gzipped(held)) : held);
      held.clear();
    };
    produce([&](std::string_view bytes) {
      while (held.size() + bytes.size() > room) {
        const std::size_t count = room - held.size();
        held += bytes.substr(0, count);
        bytes.remove_prefix(count);
        flush();
      }
      held += bytes;
    });
    flush();
    return error;
  };
  require_written(path, write_contents(path, write));
}

void require_writable(const std::string& path) {
  const Destination target = destination_of(path);
  require_written(path, obstacle_to(target));
  // Permissions do not tell all: the superuser has them even in /proc.
  const int error = target.is_replaced() ? Draft(target.path.parent_path()).error() : 0;
  // A full disk is no fault of the path, and must not cost the answer.
  if (error != ENOSPC && error != EDQUOT) require_written(path, error);
}

std::string written_path(const std::string& path) {
  std::error_code error;
  const fs::path reached = destination_of(path).path;
  const fs::path plain = fs::weakly_canonical(reached, error);
  return error ? reached : plain;
}

}  // namespace hullproof
