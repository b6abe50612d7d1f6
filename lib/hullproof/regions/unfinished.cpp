#include "hullproof/regions/unfinished.hpp"

#include <zlib.h>

namespace hullproof {

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint32_t question_of(const Region& region, const std::vector<Case>& cases,
                          std::optional<Precision> precision) {
  Json all = {region.box.least, region.box.most, region.radius, region.norm, precision};
  if (!region.scales.empty()) all.push_back(region.scales);
  for (std::size_t row = 0; region.hull && row < region.hull->size(); ++row)
    all.push_back(region.hull->point(row));
  for (const Case& one : cases) {
    all.push_back(one.size());
    for (const auto& [outputs, inputs, bias, strict] : one) {
      for (const std::vector<Term>* terms : {&outputs, &inputs}) {
        for (const auto& [index, weight] : *terms) all.push_back({index, weight});
        all.push_back({bias, strict});
      }
    }
  }
  return checksum_of(message_of(all));
}

void to_json(Json& message, const Unfinished& search) {
  const std::string state = search.state.read();
  message = {search.question, search.share_proved, Json::binary({state.begin(), state.end()})};
  for (const Spooled& subtree : search.subtrees) message.push_back(subtree.read());
}

void from_json(const Json& message, Unfinished& search) {
  const Json::binary_t& state = message.at(2).get_binary();
  search = {message.at(0), message.at(1), Spooled({state.begin(), state.end()}), {}};
  for (std::size_t k = 3; k < message.size(); ++k)
    search.subtrees.emplace_back(message[k].get<std::string>());
}

}  // namespace hullproof
