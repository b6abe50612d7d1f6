#include "hullproof/run/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>

namespace hullproof {

constexpr std::size_t spool_block = 4096;

struct SpoolFile {
  SpoolFile() {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "hullproof-XXXXXX";
    descriptor = error ? -1 : mkostemp(name.data(), O_CLOEXEC);
    if (descriptor >= 0) unlink(name.c_str());
  }
  SpoolFile(const SpoolFile&) = delete;
  ~SpoolFile() {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor;
  /// A forked process shares the file, and must leave it as it is.
  pid_t owner = getpid();
  std::atomic<off_t> end = 0;
};

namespace {

std::shared_ptr<SpoolFile> spool_file() {
  static std::mutex mutex;
  static std::weak_ptr<SpoolFile> latest;
  const std::lock_guard lock(mutex);
  std::shared_ptr<SpoolFile> file = latest.lock();
  if (!file || file->owner != getpid()) latest = file = std::make_shared<SpoolFile>();
  return file;
}

}  // namespace

struct Spooled::Place {
  explicit Place(std::string given) : size(given.size()) {
    if (size >= spool_block) {
      file = spool_file();
      start = file->end.fetch_add(length());
      if (pwrite(file->descriptor, given.data(), size, start) == static_cast<ssize_t>(size)) return;
    }
    bytes = std::move(given);
  }
  Place(const Place&) = delete;
  ~Place() {
#ifdef FALLOC_FL_PUNCH_HOLE
    if (file && file->owner == getpid())
      fallocate(file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, length());
#endif
  }

  off_t length() const { return static_cast<off_t>((size / spool_block + 1) * spool_block); }

  std::size_t size;
  /// Empty if they are in the file.
  std::string bytes;
  std::shared_ptr<SpoolFile> file;
  off_t start = 0;
};

Spooled::Spooled(std::string bytes) : place_(std::make_shared<const Place>(std::move(bytes))) {}

std::size_t Spooled::size() const { return place_->size; }

std::string Spooled::read() const {
  if (place_->bytes.size() == size()) return place_->bytes;
  std::string bytes(size(), '\0');
  if (pread(place_->file->descriptor, bytes.data(), size(), place_->start) != std::ssize(bytes))
    throw std::system_error(errno, std::generic_category(), "cannot read a temporary file");
  return bytes;
}

}  // namespace hullproof
