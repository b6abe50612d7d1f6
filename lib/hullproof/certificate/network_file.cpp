#include "hullproof/certificate/network_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/io/exact_json.hpp"
#include "hullproof/io/networks/network_json.hpp"
#include "hullproof/io/networks/nnet.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// The first character after blanks and // comments, which both text formats allow.
char first_symbol(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  while (!bytes.empty()) {
    const std::size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size() - 1);
    std::string_view first = bytes.substr(0, end + 1);
    bytes.remove_prefix(end + 1);
    const std::string_view line = take_line(first);
    if (!line.empty() && !line.starts_with("//")) return line[0];
  }
  return 0;
}

StoredGraph graph_of_certificate(const Certificate& certificate) {
  certificate.check();
  if (has_graph(certificate)) return stored_graph(decode_graph(certificate));
  StoredGraph stored = stored_graph(decode_network(certificate));
  for (const nlohmann::json& claim : certificate.document().at("claims")) {
    if (claim.at("kind") != "classification") continue;
    certificate.document().at("points").at("classes").get_to(stored.class_names);
  }
  return stored;
}

StoredGraph read_any_graph(InputFile& file, const std::filesystem::path& folder,
                           const std::string& path) {
  const char first = first_symbol(file.bytes());
  if ('0' <= first && first <= '9') return read_nnet(file);
  if (first != '{' && first != '[') return read_onnx_graph(file.bytes(), folder, path);
  nlohmann::json document = parse_exact_json(file.text());
  if (document.contains("claims")) return graph_of_certificate(Certificate(std::move(document)));
  return read_network_json(document);
}

}  // namespace

StoredGraph read_graph(InputFile& file, const std::filesystem::path& folder,
                       const std::string& path) try {
  return read_any_graph(file, folder, path);
} catch (const FileError&) {
  throw;
} catch (const InputError& error) {
  file.fail(error.what());
}

StoredGraph read_graph(const std::string& path) {
  InputFile file(path);
  const std::filesystem::path whole = std::filesystem::absolute(path);
  std::error_code ignored;
  const bool stays = path != "-" && std::filesystem::is_regular_file(whole, ignored);
  return read_graph(file, whole.parent_path(), stays ? whole.string() : "");
}

}  // namespace hullproof
