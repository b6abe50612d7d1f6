#include "hullproof/certificate/unfinished_searches.hpp"

#include <fmt/format.h>

#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// The first byte keeps leading zeros.
std::string in_base_32(std::string bytes) {
  bytes.insert(0, 1, '\1');
  Integer number;
  mpz_import(number.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return number.get_str(32);
}

std::string from_base_32(const std::string& digits) {
  Integer number;
  if (number.set_str(digits, 32) != 0 || number <= 0) return {};
  std::string bytes(mpz_sizeinbase(number.get_mpz_t(), 256), '\0');
  mpz_export(bytes.data(), nullptr, 1, 1, 0, 0, number.get_mpz_t());
  return bytes.erase(0, 1);
}

}  // namespace

void write_unfinished(const UnfinishedEntry& entry, const ByteSink& sink) {
  const Unfinished& search = *entry.search;
  std::string state = search.state.read();
  std::uint32_t sum = checksum_of(state);
  sink(fmt::format(R"({{"release": "{}", "region": {}, "radius": "{}", )", HULLPROOF_VERSION,
                   entry.region, entry.radius.get_str()));
  sink(fmt::format(R"("question": {}, "share_proved": "{}",)", search.question, search.share_proved));
  sink("\n\"state\": \"");
  sink(in_base_32(std::move(state)));
  sink("\",\n\"subtrees\": [");
  for (std::size_t k = 0; k < search.subtrees.size(); ++k) {
    const std::string tokens = search.subtrees[k].read();
    sum += checksum_of(tokens);
    sink(fmt::format("{}\n\"{}\"", k == 0 ? "" : ",", tokens));
  }
  sink(fmt::format("],\n\"checksum\": {}}}", sum));
}

std::vector<UnfinishedEntry> decode_unfinished(const Certificate& certificate) {
  std::vector<UnfinishedEntry> all;
  if (!certificate.document().contains("unfinished")) return all;
  for (const Json& entry : certificate.document().at("unfinished")) {
    if (entry.at("release") != HULLPROOF_VERSION) {
      throw InputError(fmt::format("only release {} can go on with its search",
                                   inert(entry["release"].get<std::string>())));
    }
    std::string state = from_base_32(entry.at("state").get_ref<const std::string&>());
    std::uint32_t sum = checksum_of(state);
    Unfinished search{entry.at("question"), Json::parse(entry.at("share_proved").get<std::string>()),
                      Spooled(std::move(state)), {}};
    for (const Json& tokens : entry.at("subtrees")) {
      sum += checksum_of(tokens.get_ref<const std::string&>());
      search.subtrees.emplace_back(tokens.get<std::string>());
    }
    Rational radius;
    if (entry.at("checksum") != sum || radius.set_str(entry.at("radius").get<std::string>(), 10) != 0 ||
        radius.get_den() == 0)
      throw InputError("its unfinished search is damaged");
    all.push_back({entry.at("region"), radius, std::make_shared<const Unfinished>(std::move(search))});
  }
  return all;
}

}  // namespace hullproof
