#include "hullproof/io/input_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>

#include "hullproof/io/foreign_tables.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/large_memory.hpp"

namespace hullproof {

namespace {

constexpr std::size_t reading_step = 4 << 20;
constexpr std::string_view gzip_magic = "\x1F\x8B";

}  // namespace

InputFile::InputFile(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail(std::strerror(errno));
  struct stat status {};
  if (fstat(fileno(file.get()), &status) == 0) require_within_limit(status.st_size);
  fill([&](char* place) { return std::fread(place, 1, reading_step, file.get()); }, status.st_size);
  if (std::ferror(file.get()) != 0) fail(std::strerror(errno));
  if (bytes().starts_with(gzip_magic)) unzip();
  if (size_ == 0) fail("is empty");
}

void InputFile::require_within_limit(std::size_t size) const {
  if (size > max_file_bytes) fail(fmt::format("is past the limit of {} GiB", max_file_bytes >> 30));
}

void InputFile::fill(const std::function<std::size_t(char*)>& read, std::size_t expected) {
  size_ = 0;
  std::size_t capacity = expected + reading_step;
  reserve(capacity);
  prefer_huge_pages(data_.get(), expected);
  for (std::size_t count = 1; count > 0;) {
    if (size_ + reading_step > capacity) reserve(capacity = size_ + size_ / 4 + reading_step);
    size_ += count = read(data_.get() + size_);
    require_within_limit(size_);
    // No format here starts so, and a stream of zeros need not be read to its end.
    if (bytes().starts_with(std::string_view("\0\0\0\0", 4))) fail("starts with NUL bytes");
  }
}

// A gzip file is a series of members (RFC 1952). zlib's gzread would pass over whatever follows the
// last, such as a row that was appended to the packed file.
void InputFile::unzip() {
  std::string_view rest = bytes();
  const auto packed = std::exchange(data_, {nullptr, std::free});
  z_stream stream{};
  constexpr int gzip_wrapper = 16;
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, inflateEnd);
  bool ended = false;
  fill([&](char* place) {
    stream.next_out = reinterpret_cast<Bytef*>(place);
    for (stream.avail_out = reading_step; stream.avail_out > 0 && !ended;) {
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest.data()));
      stream.avail_in = std::min(rest.size(), reading_step);
      const int status = inflate(&stream, Z_NO_FLUSH);
      rest.remove_prefix(reinterpret_cast<const char*>(stream.next_in) - rest.data());
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_OK) continue;
      if (status != Z_STREAM_END)
        fail("the gzip data is truncated or damaged; copy the file again");
      ended = !rest.starts_with(gzip_magic);
      inflateReset(&stream);
    }
    return reading_step - stream.avail_out;
  });
  // Tape and tar pad with zeros, which gzip accepts too.
  if (rest.find_first_not_of('\0') == std::string_view::npos) return;
  fail(
      fmt::format("{} trailing bytes follow the gzip stream, starting {}; unzip the file before "
                  "adding to it",
                  rest.size(), shown(rest)));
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
  const std::size_t nul = all.find('\0');
  if (const auto advice = nul < size_ ? foreign_table_advice(all) : std::nullopt) fail(*advice);
  if (all.starts_with("PK\3\4")) {
    fail("is a zip archive, such as .xlsx or .npz; save it as CSV or .npy");
  }
  const bool bzip2 =
      all.starts_with("BZh") && all.substr(std::min<std::size_t>(4, size_)).starts_with("1AY&SY");
  if (bzip2 ||
      all.starts_with("\xFD"
                      "7zXZ") ||
      all.starts_with("\x28\xB5\x2F\xFD")) {
    fail("is packed with bzip2, xz or zstd, and only gzip is read; unpack it, or pipe it into -");
  }
  if (nul != std::string_view::npos) {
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
  throw FileError(fmt::format("{}: {}", name_, message));
}

void InputFile::fail(std::size_t line, std::string_view message) const {
  throw FileError(fmt::format("{}, line {}: {}", name_, line, message));
}

}  // namespace hullproof
