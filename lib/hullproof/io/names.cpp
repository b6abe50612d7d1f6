#include "hullproof/io/names.hpp"

#include <fmt/format.h>
#include <unicode/coll.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uspoof.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <map>
#include <memory>
#include <new>
#include <numeric>

#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<signed char>(c) >= 0; });
}

/// ICU's data is in the library itself, so only an allocation can fail.
void require_success(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::bad_alloc();
}

std::string normalised(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normaliser = form(status);
  require_success(status);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  normaliser->normalizeUTF8(0, {text.data(), static_cast<int>(text.size())}, sink, nullptr, status);
  require_success(status);
  return result;
}

/// The skeleton of Unicode's Technical Standard 39, which confusable texts share.
std::string skeleton(const USpoofChecker* checker, const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString outline;
  uspoof_getSkeletonUnicodeString(checker, 0, icu::UnicodeString::fromUTF8(text), outline, &status);
  require_success(status);
  std::string result;
  return outline.toUTF8String(result);
}

bool is_hidden(UChar32 letter) {
  return letter != ' ' && ((U_GET_GC_MASK(letter) & (U_GC_C_MASK | U_GC_Z_MASK)) != 0 ||
                           u_hasBinaryProperty(letter, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0);
}

enum class Escape { hidden, marks_too, all_but_ascii };

std::string with_escapes(std::string_view text, Escape which) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 letter = 0;
    U8_NEXT(text.data(), at, text.size(), letter);
    if (letter < 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[start]));
      at = start + 1;
    } else if (letter == '\n' || letter == '\t' || letter == '\r') {
      result += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : "\\r";
    } else if (letter > '~' ? which == Escape::all_but_ascii || is_hidden(letter) : letter < ' ') {
      result +=
          letter > 0xFFFF ? fmt::format("\\U{:08x}", letter) : fmt::format("\\u{:04x}", letter);
    } else {
      if (which != Escape::hidden && (letter == '"' || letter == '\\')) result += '\\';
      result += text.substr(start, at - start);
    }
  }
  return result;
}

/// Whether the name, bare, could be read as part of the sentence around it.
bool blends_in(std::string_view name) {
  for (const char* verdict : {"VERIFIED", "REJECTED", "PASSED", "FAILED", "UNDECIDED"}) {
    if (name.find(verdict) != std::string_view::npos) return true;
  }
  return name.empty() || name.front() == ' ' || name.back() == ' ' || name == "the rest" ||
         name.find_first_of(":;,") != std::string_view::npos ||
         name.find(" and ") != std::string_view::npos;
}

}  // namespace

std::string composed(std::string_view text) {
  return is_ascii(text) ? std::string(text) : normalised(icu::Normalizer2::getNFCInstance, text);
}

std::string case_folded(std::string_view text) {
  return normalised(icu::Normalizer2::getNFKCCasefoldInstance, text);
}

std::vector<std::size_t> look_alikes(const std::vector<std::string>& names) {
  std::vector<std::size_t> others(names.size());
  std::iota(others.begin(), others.end(), 0);
  if (std::ranges::all_of(names, is_ascii)) return others;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUSpoofCheckerPointer checker(uspoof_open(&status));
  require_success(status);
  std::map<std::string, std::size_t> firsts;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::size_t first =
        firsts.emplace(skeleton(checker.getAlias(), names[k]), k).first->second;
    // The standard also confuses l with 1, which a terminal's font keeps apart.
    if (first == k || (is_ascii(names[first]) && is_ascii(names[k]))) continue;
    others[k] = first;
    others[first] = k;
  }
  return others;
}

std::vector<std::string> dictionary_keys(const std::vector<std::string>& names) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Collator> collator(
      icu::Collator::createInstance(icu::Locale::getRoot(), status));
  require_success(status);
  std::vector<std::string> keys;
  for (const std::string& name : names) {
    const icu::UnicodeString text = icu::UnicodeString::fromUTF8(name);
    std::vector<std::uint8_t> key(collator->getSortKey(text, nullptr, 0));
    collator->getSortKey(text, key.data(), static_cast<std::int32_t>(key.size()));
    keys.emplace_back(key.begin(), key.end());
  }
  return keys;
}

std::string valid_utf8(const std::string& text) { return is_utf8(text) ? text : inert(text); }

std::string inert(std::string_view text) { return with_escapes(text, Escape::hidden); }

std::string in_quotes(std::string_view text) {
  const Escape which = composed(text) == text ? Escape::marks_too : Escape::all_but_ascii;
  return '"' + with_escapes(text, which) + '"';
}

std::string printable(std::string_view name) {
  std::string result = in_quotes(name);
  return result.size() == name.size() + 2 && !blends_in(name) ? std::string(name) : result;
}

std::vector<std::string> printable(const std::vector<std::string>& names) {
  const std::vector<std::size_t> others = look_alikes(names);
  std::vector<std::string> result;
  result.reserve(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    result.push_back(others[k] == k || is_ascii(names[k])
                         ? printable(names[k])
                         : '"' + with_escapes(names[k], Escape::all_but_ascii) + '"');
  }
  return result;
}

std::string loosely_spelled(std::string_view name) {
  std::string folded = case_folded(trimmed(name));
  std::erase_if(folded, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return folded;
}

}  // namespace hullproof
