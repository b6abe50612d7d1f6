#pragma once

#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

constexpr std::size_t max_file_bytes = std::size_t{1} << 32;

/// Its message starts with the name of the file.
class FileError : public InputError {
 public:
  using InputError::InputError;
};

/// The contents of a file, unzipped if it is gzipped. The path "-" is standard input.
class InputFile {
 public:
  /// Throws InputError, also for an empty file.
  explicit InputFile(const std::string& path);
  /// Contents that come from elsewhere.
  InputFile(std::string name, std::string_view bytes);

  /// For messages.
  const std::string& name() const { return name_; }
  std::string_view bytes() const { return {data_.get(), size_}; }
  /// The contents without a byte-order mark, every line ending in LF or CRLF.
  /// Throws InputError for a file that is not text.
  std::string_view text();

  /// Throw a FileError that names the file, and the line.
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail(std::size_t line, std::string_view message) const;

 private:
  void reserve(std::size_t capacity);
  void require_within_limit(std::size_t size) const;
  /// The contents become what `read` gives, a few megabytes at a time, until it gives nothing.
  void fill(const std::function<std::size_t(char*)>& read, std::size_t expected = 0);
  void unzip();

  std::string name_;
  std::unique_ptr<char, void (*)(void*)> data_{nullptr, std::free};
  std::size_t size_ = 0;
};

}  // namespace hullproof
