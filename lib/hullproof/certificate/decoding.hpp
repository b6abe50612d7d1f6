// The inverse of encoding.hpp, for certificates that the checker has accepted.
#pragma once

#include <string>
#include <string_view>

#include "hullproof/certificate/certificate.hpp"

namespace hullproof {

/// Reads a plain or gzipped certificate and checks it; `statements` receives what it proves.
/// Throws InputError if the file cannot be opened, and Rejected for what is wrong within it.
Certificate load_certificate(const std::string& path,
                             std::vector<std::string>* statements = nullptr);

bool has_points(const Certificate& certificate);
/// Whether it holds a chain of layers.
bool has_network(const Certificate& certificate);
/// Whether it holds a graph instead.
bool has_graph(const Certificate& certificate);

/// These throw InputError if the certificate has none. The classes come in the order of Points,
/// which is that of every certificate that this library writes.
Points decode_points(const Certificate& certificate);
Network decode_network(const Certificate& certificate);
/// Its graph, or that of its chain.
Graph decode_graph(const Certificate& certificate);

Rational decode_number(std::string_view text);
/// A dense or sparse row.
Vector decode_row(std::string_view text, std::size_t length);
Rows decode_list(std::string_view text);

}  // namespace hullproof
