#include "hullproof/io/foreign_tables.hpp"

#include <fmt/format.h>

#include <array>

namespace hullproof {

std::optional<std::string> foreign_table_advice(std::string_view bytes) {
  using namespace std::string_view_literals;
  struct Format {
    bool matches;
    const char* name;
    const char* reader;
  };
  // Before release 117, Stata starts with its release, the order of bytes, and a 1.
  const bool is_old_stata = bytes.size() > 3 && bytes[0] >= 104 && bytes[0] <= 115 &&
                            (bytes[1] == 1 || bytes[1] == 2) && bytes[2] == 1;
  const bool is_workbook =
      bytes.starts_with("PK\3\4") && bytes.find("xl/workbook") != std::string_view::npos;
  const std::array<Format, 5> formats = {{
      {bytes.starts_with("PAR1"), "a Parquet file", "parquet"},
      {bytes.starts_with("ARROW1\0"sv), "an Arrow or Feather file", "feather"},
      {bytes.starts_with("<stata_dta>") || is_old_stata, "a Stata file", "stata"},
      {bytes.starts_with("$FL2") || bytes.starts_with("$FL3"), "an SPSS file", "spss"},
      {is_workbook || bytes.starts_with("\xD0\xCF\x11\xE0"), "an Excel workbook", "excel"},
  }};
  for (const auto& [matches, name, reader] : formats) {
    if (!matches) continue;
    return fmt::format(
        "is {}; save it as CSV, as by pandas.read_{}(FILE).to_csv(\"table.csv\", index=False)",
        name, reader);
  }
  return std::nullopt;
}

}  // namespace hullproof
