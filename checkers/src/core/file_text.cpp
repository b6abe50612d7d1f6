#include "file_text.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include "rejection.hpp"

namespace hullproof_check {
namespace {

using Bytes = std::span<unsigned char>;

void append(FileText& file, Bytes bytes) {
  // The JSON parser would take a zero byte for the end of the file.
  require(std::memchr(bytes.data(), 0, bytes.size()) == nullptr, "the file is not text");
  file.text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  require(file.text.size() <= std::size_t{1} << 32, "the certificate is larger than 4 GiB");
  require(file.text.size() <= (1 << 28) + 256 * file.stored,
          "the file unpacks to over 256 times its size; if you trust it, unpack it first");
}

/// zlib's own gzread passes over whatever follows the last member.
class Unpacker {
 public:
  Unpacker() {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Unpacker(const Unpacker&) = delete;
  ~Unpacker() { inflateEnd(&stream_); }

  void feed(Bytes packed, FileText& file) {
    stream_.next_in = packed.data();
    stream_.avail_in = packed.size();
    while (stream_.avail_in > 0) {
      in_padding_ = in_padding_ || (has_ended_ && *stream_.next_in == 0);
      if (in_padding_) {
        return require(std::ranges::count(packed.last(stream_.avail_in), 0) == stream_.avail_in,
                       "the gzip data is followed by other bytes");
      }
      stream_.next_out = room_.data();
      stream_.avail_out = room_.size();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      require(status == Z_OK || status == Z_STREAM_END,
              "the gzip data is damaged, or followed by other bytes");
      append(file, Bytes(room_).first(room_.size() - stream_.avail_out));
      has_ended_ = status == Z_STREAM_END;
      if (has_ended_) inflateReset(&stream_);
    }
  }
  bool has_ended() const { return has_ended_; }

 private:
  z_stream stream_ = {};
  std::vector<unsigned char> room_ = std::vector<unsigned char>(1 << 18);
  bool has_ended_ = false;
  bool in_padding_ = false;
};

}  // namespace

FileText read_text(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rb"),
                                                               std::fclose);
  if (!stream) reject("cannot open ", quote(path), ": ", std::strerror(errno));
  FileText file;
  std::optional<Unpacker> unpacker;
  std::vector<unsigned char> chunk(1 << 18);
  while (std::feof(stream.get()) == 0) {
    const Bytes bytes = Bytes(chunk).first(std::fread(chunk.data(), 1, chunk.size(), stream.get()));
    if (std::ferror(stream.get()) != 0)
      reject("cannot read ", quote(path), ": ", std::strerror(errno));
    if (file.stored == 0 && bytes.size() >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B)
      unpacker.emplace();
    file.stored += bytes.size();
    unpacker ? unpacker->feed(bytes, file) : append(file, bytes);
  }
  require(!unpacker || unpacker->has_ended(), "the gzip data is damaged or cut short");
  return file;
}

}  // namespace hullproof_check
