// A report for the dashboard to draw.
#include <array>
#include <variant>
#include <vector>

#include "base/system/landlock.h"
#include "job/report/json.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "job/report/wording.h"

namespace leitai {
namespace {

template <typename Item, typename Writer>
Json ArrayOf(const std::vector<Item>& items, Writer write) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(write(item));
  return array;
}

Json WordingsJson(const std::vector<Wording>& wordings) { return ArrayOf(wordings, WordingJson); }

Json TableJson(const Table& table) {
  return {{"headings",
           ArrayOf(table.columns, [](const auto& one) { return WordingJson(one.heading); })},
          {"numeric", ArrayOf(table.columns, [](const auto& one) { return one.is_numeric; })},
          {"rows", ArrayOf(table.rows, WordingsJson)}};
}

Json PointJson(const Chart::Point& point) {
  Json json = {{"x", point.x}, {"y", point.y}};
  if (point.x_error > 0) json["xError"] = point.x_error;
  if (point.y_error > 0) json["yError"] = point.y_error;
  if (!point.label.empty()) json["label"] = WordingJson(point.label);
  if (!point.tip.empty()) json["tip"] = WordingJson(point.tip);
  if (!point.link.empty()) json["link"] = point.link;
  return json;
}

Json AxisJson(const Chart::Axis& axis) {
  return {{"title", WordingJson(axis.title)},
          {"format", axis.format},
          {"log", axis.is_logarithmic},
          {"reach", axis.reach},
          {"names", axis.names}};
}

Json ChartJson(const Chart& chart) {
  const auto series = [](const Chart::Series& one) {
    return Json{{"name", WordingJson(one.name)}, {"points", ArrayOf(one.points, PointJson)}};
  };
  const auto level = [](const Chart::Level& one) {
    return Json{{"y", one.y}, {"label", WordingJson(one.label)}};
  };
  return {{"title", WordingJson(chart.title)},
          {"series", ArrayOf(chart.series, series)},
          {"x", AxisJson(chart.x)},
          {"y", AxisJson(chart.y)},
          {"levels", ArrayOf(chart.levels, level)},
          {"joined", chart.is_joined},
          {"height", chart.height}};
}

Json SectionJson(const Section& section) {
  const auto block = [](const std::variant<Wording, Table, Verbatim>& one) -> Json {
    if (const auto* text = std::get_if<Wording>(&one)) return {{"text", WordingJson(*text)}};
    if (const auto* table = std::get_if<Table>(&one))
      return {{"table", TableJson(table->WithoutEmptyColumns())}};
    return {{"verbatim", std::get<Verbatim>(one).text}};
  };
  return {{"title", WordingJson(section.title)},
          {"blocks", ArrayOf(section.blocks, block)},
          {"charts", ArrayOf(section.charts, ChartJson)}};
}

}  // namespace

Json WordingJson(const Wording& wording) {
  using enum Wording::Form;
  if (wording.form == kLiteral && wording.link.empty() && wording.style.empty())
    return wording.text;
  Json json = {{std::array{"literal", "say", "word", "between"}[static_cast<int>(wording.form)],
                wording.text}};
  if (wording.form == kList) json["parts"] = WordingsJson(wording.parts);
  for (size_t i = 0; i < wording.names.size(); ++i)
    json["values"][wording.names[i]] = WordingJson(wording.parts[i]);
  if (!wording.link.empty()) json["link"] = wording.link;
  if (!wording.style.empty()) json["style"] = wording.style;
  return json;
}

Json ReportJson(const Report& report) {
  const auto fact = [](const Fact& one) {
    return Json{{"label", WordingJson(one.label)}, {"value", WordingJson(one.value)}};
  };
  return {{"title", WordingJson(report.title)},
          {"outcome", report.outcome},
          {"answer", WordingJson(report.answer)},
          {"facts", ArrayOf(report.facts, fact)},
          {"error_detail", report.error_detail},
          {"warnings", WordingsJson(report.warnings)},
          {"sections", ArrayOf(report.sections, SectionJson)},
          {"notes", WordingsJson(report.notes)}};
}

}  // namespace leitai
