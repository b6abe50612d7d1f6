#include "hullproof/certificate/unfinished_searches.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>
#include <istream>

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

class Unzipping : public std::streambuf {
 public:
  explicit Unzipping(const std::string& path) : file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) throw InputError(std::strerror(errno));
  }

 private:
  int_type underflow() override {
    const int count = gzread(file_.get(), buffer_.data(), buffer_.size());
    if (count <= 0) return traits_type::eof();
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return traits_type::to_int_type(buffer_[0]);
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::vector<char> buffer_ = std::vector<char>(1 << 20);
};

/// Its state and its subtrees are positions in `spooled`.
UnfinishedEntry decode_entry(const Json& entry, const std::vector<Spooled>& spooled) {
  if (entry.at("release") != HULLPROOF_VERSION) {
    throw InputError(fmt::format("only release {} can go on with its search",
                                 inert(entry["release"].get<std::string>())));
  }
  const auto text_at = [&](std::size_t k) {
    return k < spooled.size() ? spooled[k] : Spooled("?");
  };
  std::string state;
  for (const std::size_t k : entry.at("state")) state += from_base_32(text_at(k).read());
  std::uint32_t sum = checksum_of(state);
  Unfinished search{entry.at("question"),
                    Json::parse(entry.at("share_proved").get<std::string>()),
                    Spooled(std::move(state)),
                    {}};
  for (const std::size_t k : entry.at("subtrees")) {
    search.subtrees.push_back(text_at(k));
    sum += checksum_of(search.subtrees.back().read());
  }
  if (entry.at("checksum") != sum) throw InputError("its unfinished search is damaged");
  return {entry.at("region"), unchecked_radius(entry),
          std::make_shared<const Unfinished>(std::move(search))};
}

}  // namespace

void write_unfinished(const UnfinishedEntry& entry, const ByteSink& sink) {
  const Unfinished& search = *entry.search;
  const std::string state = search.state.read();
  std::uint32_t sum = checksum_of(state);
  sink(fmt::format(R"({{"release": "{}", "region": {}, "radius": "{}", )", HULLPROOF_VERSION,
                   entry.region, entry.radius.get_str()));
  sink(fmt::format(R"("question": {}, "share_proved": "{}",)", search.question,
                   search.share_proved));
  sink("\n\"state\": [");
  constexpr std::size_t line = 1 << 20;
  for (std::size_t k = 0; k < state.size(); k += line)
    sink(fmt::format("{}\n\"{}\"", k == 0 ? "" : ",", in_base_32(state.substr(k, line))));
  sink("],\n\"subtrees\": [");
  for (std::size_t k = 0; k < search.subtrees.size(); ++k) {
    const std::string tokens = search.subtrees[k].read();
    sum += checksum_of(tokens);
    sink(fmt::format("{}\n\"{}\"", k == 0 ? "" : ",", tokens));
  }
  sink(fmt::format("],\n\"checksum\": {}}}", sum));
}

Rational unchecked_radius(const Json& entry) {
  Rational radius;
  if (radius.set_str(entry.at("radius").get<std::string>(), 10) != 0 || radius.get_den() <= 0 ||
      radius < 0)
    throw InputError("a radius in it is damaged");
  radius.canonicalize();
  return radius;
}

EarlierRun read_earlier_run(const std::string& path) {
  Unzipping file(path);
  std::istream stream(&file);
  std::vector<Spooled> spooled;
  bool is_long = false;
  Json document = Json::parse(stream, [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > 32) throw InputError("it is nested too deeply");
    if (event == Json::parse_event_t::key) is_long = value == "state" || value == "subtrees";
    if (event != Json::parse_event_t::value || !is_long || !value.is_string()) return true;
    spooled.emplace_back(std::move(value.get_ref<std::string&>()));
    value = spooled.size() - 1;
    return true;
  });
  std::vector<UnfinishedEntry> searches;
  if (document.contains("unfinished")) {
    for (const Json& entry : document["unfinished"])
      searches.push_back(decode_entry(entry, spooled));
    document.erase("unfinished");
  }
  return {Certificate(std::move(document)), std::move(searches)};
}

}  // namespace hullproof
