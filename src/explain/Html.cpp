// The report as a page: for each function its findings, a plot of the whole, and the listing with a bar on each row.
#include "explain/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace swell::explain {
namespace {

using llvm::formatv;

constexpr std::string_view kHead = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 86rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.15rem; margin-top: 2rem; padding-top: 1rem; border-top: 1px solid #8886; }
small, li li, .row > span { color: color-mix(in srgb, currentColor 70%, transparent); }
nav a { margin-right: 1em; }
.f0 { --tint: #2f7ed8; } .f1 { --tint: #d98a1f; } .f2 { --tint: #2ba36b; }
figure { margin: .75rem 0; }
svg { display: block; width: 100%; height: 5.5rem; background: #8881; }
svg * { vector-effect: non-scaling-stroke; }
path { fill: var(--tint); opacity: .65; }
line { stroke: #d33; stroke-width: 1.5; }
.budget { stroke: currentColor; stroke-dasharray: 5 4; stroke-width: 1; }
rect { fill: transparent; } rect:hover { fill: #8885; }
.listing { font: 12.5px/1.5 ui-monospace, monospace; overflow-x: auto; }
.row { display: flex; gap: .75em; }
.row > * { flex: none; font: inherit; white-space: pre; }
.row > :first-child { width: 3.5em; text-align: right; }
.row > span { width: 16em; overflow: hidden; direction: rtl; text-align: left; text-overflow: ellipsis; }
.row > b { width: 8em; padding-left: .3em; background: linear-gradient(90deg, color-mix(in srgb, var(--tint) 55%, transparent) var(--p), #8881 0); }
.row > .over { --tint: #d33; }
.spill code { color: #d33; }
.row:target { background: #fd05; scroll-margin: 40vh; }
</style>
)html";

/// Each column of a plot shows the highest pressure of its rows.
constexpr size_t kMostColumns = 400;
/// Longer listings start folded.
constexpr size_t kMostOpenRows = 3000;

std::string escaped(std::string_view text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(printable(text), out);
  return result;
}

class Section {
public:
  Section(const FunctionReport& function, size_t number, llvm::raw_ostream& out)
      : function_(function), number_(number), out_(out) {
    for (const Row& row : function.listing)
      for (const File file : {Vgprs, Sgprs, Agprs})
        peaks_[file] = std::max(peaks_[file], row.pressure[file]);
    for (const File file : {Vgprs, Agprs, Sgprs})
      if (file == Vgprs || peaks_[file] != 0)
        files_.push_back(file);
  }

  void write() {
    out_ << formatv("<h2 id=\"f{0}\"><small>{1}</small> {2}</h2>\n<ul>\n", number_, function_.kind,
                    escaped(function_.name));
    llvm::for_each(findingsOf(function_), [&](const Finding& finding) { writeFinding(finding); });
    out_ << "</ul>\n";
    llvm::for_each(files_, [&](File file) { writePlot(file); });
    out_ << formatv("<details{0}><summary>Listing: {1} rows, with spills and reloads in red</summary>\n<div "
                    "class=\"listing\">\n<div class=\"row\"><i>row</i>",
                    function_.listing.size() <= kMostOpenRows ? " open" : "", function_.listing.size());
    for (const File file : files_)
      out_ << "<b>live " << kFileNames[file] << "</b>";
    out_ << "</div>\n";
    for (size_t index = 0; index < function_.listing.size(); ++index)
      writeRow(index);
    out_ << "</div></details>\n";
  }

private:
  std::string anchor(size_t row) const { return formatv("f{0}r{1}", number_, row); }
  uint32_t scaleOf(File file) const { return peaks_[file] + peaks_[file] / 8 + 1; }

  void writeFinding(const Finding& finding) {
    out_ << "<li>" << escaped(finding.summary);
    if (finding.row)
      out_ << " <a href=\"#" << anchor(*finding.row) << "\">show</a>";
    out_ << "<ul>";
    for (const std::string& detail : finding.details)
      out_ << "<li>" << escaped(detail) << "</li>";
    out_ << "</ul></li>\n";
  }

  void writePlot(File file) {
    const size_t rows = function_.listing.size(), step = std::max<size_t>(llvm::divideCeil(rows, kMostColumns), 1);
    const uint32_t top = scaleOf(file), budget = function_.budget[file];
    out_ << formatv("<figure class=\"f{0}\"><figcaption>Live {1} along the listing: at most {2}, with a budget of "
                    "{3}{4}</figcaption>\n",
                    +file, kFileNames[file], peaks_[file], budget, budget < top ? " (dashed)" : "")
         << formatv("<svg viewBox=\"0 0 {0} {1}\" preserveAspectRatio=\"none\"><path d=\"M0 {1}", rows, top);
    std::string links;
    for (size_t first = 0; first < rows; first += step) {
      const llvm::ArrayRef<Row> column = llvm::ArrayRef(function_.listing).drop_front(first).take_front(step);
      const Row* highest = std::ranges::max_element(column, {}, [&](const Row& row) { return row.pressure[file]; });
      const size_t row = highest - function_.listing.data();
      out_ << 'V' << top - highest->pressure[file] << 'h' << column.size();
      links += formatv(
          "<a href=\"#{0}\"><rect x=\"{1}\" width=\"{2}\" height=\"{3}\"><title>{4} at row {5} {6}</title></rect></a>",
          anchor(row), first, step, top, highest->pressure[file], row + 1, escaped(highest->source));
    }
    out_ << 'V' << top << "z\"/>";
    if (budget < top)
      out_ << formatv("<line class=\"budget\" x2=\"{0}\" y1=\"{1}\" y2=\"{1}\"/>", rows, top - budget);
    for (const Spill& spill : function_.spills)
      if (spill.file == file)
        out_ << formatv("<line x1=\"{0}.5\" x2=\"{0}.5\" y2=\"{1}\"/>", spill.peakRow, top);
    out_ << links << "</svg></figure>\n";
  }

  void writeRow(size_t index) {
    const Row& row = function_.listing[index];
    out_ << formatv("<div class=\"row{0}\" id=\"{1}\"><i>{2}</i>", row.isSpillCode ? " spill" : "", anchor(index),
                    index + 1);
    for (const File file : files_)
      out_ << formatv("<b class=\"{0}\" style=\"--p:{1}%\">{2}</b>",
                      row.pressure[file] > function_.budget[file] ? "over" : "f" + std::to_string(file),
                      100 * uint64_t{row.pressure[file]} / scaleOf(file), row.pressure[file]);
    const bool repeatsSource = index != 0 && function_.listing[index - 1].source == row.source;
    if (!function_.listing.back().source.empty())
      out_ << "<span>" << (repeatsSource ? "" : "<bdi>" + escaped(row.source) + "</bdi>") << "</span>";
    out_ << "<code>" << (row.text.ends_with(':') ? "" : "  ") << escaped(row.text) << "</code></div>\n";
  }

  const FunctionReport& function_;
  size_t number_;
  llvm::raw_ostream& out_;
  Pressure peaks_{};
  std::vector<File> files_;
};

} // namespace

std::string toHtml(const Report& report) {
  std::string page(kHead);
  llvm::raw_string_ostream out(page);
  out << formatv("<title>{0}</title>\n<h1>{0}</h1>\n<nav>", escaped(report.input + " for " + report.processor));
  for (const auto [number, function] : llvm::enumerate(report.functions))
    out << formatv("<a href=\"#f{0}\">{1}</a>\n", number, escaped(function.name));
  out << "</nav>\n";
  for (const auto [number, function] : llvm::enumerate(report.functions))
    Section(function, number, out).write();
  out << "</html>\n";
  return page;
}

} // namespace swell::explain
