#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace hullproof {

/// Writes the bytes whole or not at all, gzipped if the name ends in .gz. A device, a pipe or a
/// stream that is open already, such as /dev/stderr, receives them in place. Throws InputError.
void write_file(const std::string& path, std::string_view bytes);
/// The same for bytes that `produce` hands on piece by piece, and that are never held all at once.
using ByteSink = std::function<void(std::string_view)>;
void write_file(const std::string& path, const std::function<void(const ByteSink&)>& produce);

/// Throws what write_file would for a missing folder or permission, and changes nothing.
void require_writable(const std::string& path);

/// The path that a write would reach through links, whether or not the file exists yet.
std::string written_path(const std::string& path);

}  // namespace hullproof
