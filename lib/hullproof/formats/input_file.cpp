#include "hullproof/formats/input_file.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <new>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  const std::string too_large = fmt::format("is past the limit of {} GiB", max_file_bytes >> 30);
  std::error_code no_size;
  const std::uintmax_t stored = std::filesystem::file_size(path, no_size);
  if (!no_size && stored > max_file_bytes) fail(too_large);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail(std::strerror(errno));
  gzbuffer(file.get(), 1 << 17);
  constexpr unsigned step = 4 << 20;
  for (std::size_t capacity = 0;;) {
    if (size_ + step > capacity) reserve(capacity = size_ + size_ / 4 + step);
    const int count = gzread(file.get(), data_.get() + size_, step);
    if (count <= 0) break;
    size_ += count;
    if (size_ > max_file_bytes) fail(too_large);
    // No format here starts so, and a stream of zeros need not be read to its end.
    if (bytes().starts_with(std::string_view("\0\0\0\0", 4))) fail("starts with NUL bytes");
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) fail(std::strerror(errno));
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) fail("the gzip data is truncated or damaged; copy the file again");
  if (size_ == 0) fail("is empty");
}

InputFile::InputFile(std::string name, std::string_view bytes)
    : name_(std::move(name)), size_(bytes.size()) {
  reserve(size_ + 1);
  std::ranges::copy(bytes, data_.get());
}

// realloc moves a large block by remapping it, and leaves the new pages untouched.
void InputFile::reserve(std::size_t capacity) {
  char* older = data_.release();
  auto* larger = static_cast<char*>(std::realloc(older, capacity));
  data_.reset(larger != nullptr ? larger : older);
  if (larger == nullptr) throw std::bad_alloc();
}

std::string_view InputFile::text() {
  std::string_view all = bytes();
  if (all.starts_with("PK\3\4")) {
    fail("is a zip archive, such as .xlsx or .npz; save it as CSV or .npy");
  }
  if (const std::size_t nul = all.find('\0'); nul != std::string_view::npos) {
    fail(1 + std::count(all.begin(), all.begin() + nul, '\n'),
         "a NUL byte, so this is not UTF-8 text; save the file as UTF-8");
  }
  for (std::size_t at = all.find('\r'); at < size_; at = all.find('\r', at + 1)) {
    if (at + 1 == size_ || all[at + 1] != '\n') data_.get()[at] = '\n';
  }
  if (all.starts_with("\xEF\xBB\xBF")) all.remove_prefix(3);
  return all;
}

void InputFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", name_, message));
}

void InputFile::fail(std::size_t line, std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", name_, line, message));
}

}  // namespace hullproof
