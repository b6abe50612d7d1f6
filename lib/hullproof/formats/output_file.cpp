#include "hullproof/formats/output_file.hpp"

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

/// A gzip file is a series of members (RFC 1952), so blocks can be compressed side by side.
std::string gzipped(std::string_view bytes) {
  constexpr std::size_t block = 8 << 20;
  std::vector<std::string> members(std::max<std::size_t>(1, (bytes.size() + block - 1) / block));
  parallel_for(members.size(),
               [&](std::size_t k) { members[k] = gzip_member(bytes.substr(k * block, block)); });
  std::string whole;
  for (const std::string& member : members) whole += member;
  return whole;
}

/// Returns 0 or an errno.
int write_and_close(int descriptor, std::string_view bytes) {
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) error = errno;
  }
  if (close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

/// The file that a write to `path` would reach, whether or not it exists yet.
fs::path behind_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

int replace_file(const fs::path& target, std::string_view bytes) {
  struct stat older {};
  const bool exists = stat(target.c_str(), &older) == 0;
  if (exists ? access(target.c_str(), W_OK) != 0 : errno != ENOENT) return errno;
  const fs::path draft =
      target.parent_path() / fmt::format(".hullproof-{}-{:08x}", getpid(), std::random_device()());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (exists) fchmod(descriptor, older.st_mode & 0777);
  int error = write_and_close(descriptor, bytes);
  if (error == 0 && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

int write_bytes(const std::string& path, std::string_view bytes) {
  struct stat target {};
  struct stat output {};
  if (stat(path.c_str(), &target) != 0) return replace_file(behind_links(path), bytes);
  // Standard output may be a regular file, which must keep receiving what is printed later.
  const bool is_output = fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == target.st_dev &&
                         output.st_ino == target.st_ino;
  if (S_ISREG(target.st_mode) && !is_output) return replace_file(behind_links(path), bytes);
  const int descriptor = is_output ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  return descriptor < 0 ? errno : write_and_close(descriptor, bytes);
}

}  // namespace

void write_file(const std::string& path, std::string_view bytes) {
  const int error =
      path.ends_with(".gz") ? write_bytes(path, gzipped(bytes)) : write_bytes(path, bytes);
  if (error != 0) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(error)));
}

}  // namespace hullproof
