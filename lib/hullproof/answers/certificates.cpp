// The answers of the jobs that start from a certificate.
#include "hullproof/answers/common.hpp"

namespace hullproof {

Fields answer_of(const CheckJob& /*job*/, const CheckResult& result) {
  const auto certificate = [](const Examined& found) {
    std::vector<std::string> statements = found.statements;
    std::vector<std::string> caveats;
    for (const Tie& tie : found.ties) {
      statements.push_back(tie.statement);
      if (!tie.plain) caveats.push_back(tie.statement);
    }
    return Fields{{"file", found.path},
                  {"verified", !found.rejection},
                  {"statements", statements},
                  {"rejection", found.rejection}} |
           details({{"caveats", caveats}});
  };
  return about(result) | Fields{{"certificates", each(result.examined, certificate)}};
}

Fields answer_of(const ReportJob& /*job*/, const Report& result) {
  const auto drawing = [](const Figure& own) {
    return Fields{
        {"name", own.name}, {"title", own.title}, {"caption", own.caption}, {"svg", own.svg}};
  };
  return about(result.checker) |
         Fields{{"figures", each(result.figures, [](const Figure& own) { return own.name; })}} |
         details({{"html", result.html}, {"drawings", each(result.figures, drawing)}});
}

}  // namespace hullproof
