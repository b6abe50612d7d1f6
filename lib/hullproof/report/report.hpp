// A certificate as one page that works offline (docs/report.md).
#pragma once

#include "hullproof/certificate/lean_checker.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct Figure {
  /// Fit for a file name, such as "hulls" or "separator-0".
  std::string name;
  /// Plain text.
  std::string title;
  std::string caption;
  std::string svg;
};

struct ReportOptions {
  /// Plain text, such as the certificate's file name.
  std::string title = "Certificate";
  /// Three rows of the certificate, from 0, through which to draw the linear regions; or none.
  Rows slice = {};
  /// How to show a counterexample: a shape such as "28x28", "3x32x32" or "32x32x3", or "none" for
  /// no image. If it is empty, a shape is inferred.
  std::string image = {};
  /// One name for each coordinate of the points, in place of the certificate's; or none.
  std::vector<std::string> coordinate_names = {};
  /// The name of the column of labels; or nothing.
  std::string label_name = {};
  /// Sentences that say which of the user's files the certificate is about.
  std::vector<std::string> ties = {};
  /// Whether one of them says that it settles a property's file.
  bool has_property_file = false;
  /// For each point, the line of its file; or none.
  Rows lines = {};
  /// If it is given, it checks the certificate in Lean, and the page lists those statements.
  std::function<std::vector<std::string>(const Certificate&)> check_in_lean = {};
};

struct Report {
  std::string html;
  /// In the order of the page. The first is the one that tells most about the answer.
  std::vector<Figure> figures;
  Checker checker = Checker::cpp;
};

/// `statements` are what the certificate's check gave. Throws InputError for a bad slice or image,
/// and OutOfTime.
Report report(const Certificate& certificate, const std::vector<std::string>& statements,
              const ReportOptions& options = {}, const Budget& budget = {});
/// The figure that tells most, sooner than the whole page.
std::optional<Figure> first_figure(const Certificate& certificate,
                                   const std::vector<std::string>& statements,
                                   const Budget& budget = {});

}  // namespace hullproof
