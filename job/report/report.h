// The one model of a report. The terminal, Markdown, JUnit, HTML and the dashboard all render it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "job/report/wording.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A line at the head of a report: "Elo  +6.1 ±3.9 (95%)".
struct Fact {
  Wording label;
  Wording value;
};

struct Table {
  struct Column {
    Wording heading;
    // It is set to the right.
    bool is_numeric = false;
  };

  // A column whose cells are all empty tells nothing, and is left out.
  Table WithoutEmptyColumns() const;

  std::vector<Column> columns;
  // An empty cell is shown as a dash.
  std::vector<std::vector<Wording>> rows;
};

inline Table::Column Numbers(Wording heading) { return {std::move(heading), true}; }

// Only the dashboard and HTML draw these, so a chart must hold no answer that the text lacks.
struct Chart {
  struct Point {
    double x = 0;
    double y = 0;
    // Half of a bar; 0 for none.
    double x_error = 0;
    double y_error = 0;
    // Written beside it, and shown on pointing at it.
    Wording label;
    Wording tip;
    // As a Wording's.
    std::string link;
  };

  struct Series {
    Wording name;
    std::vector<Point> points;
  };

  struct Axis {
    Wording title;
    // How its ticks are written: "plain", "count", "signed", "short" or "time".
    std::string format = "plain";
    bool is_logarithmic = false;
    // Values that it must show.
    std::vector<double> reach;
    // For rows 0, 1 and so on, from the top.
    std::vector<std::string> names;
  };

  // A line across the chart.
  struct Level {
    double y = 0;
    Wording label;
  };

  Wording title;
  std::vector<Series> series;
  Axis x;
  Axis y;
  std::vector<Level> levels;
  // The points are a line.
  bool is_joined = false;
  // In pixels.
  int height = 260;
};

// A command, or a program's output.
struct Verbatim {
  std::string text;
};

struct Section {
  // Shown where there is room for it.
  Wording title;
  std::vector<std::variant<Wording, Table, Verbatim>> blocks;
  std::vector<Chart> charts;
};

// How far a job is.
struct Extent {
  // "120 of 300 games".
  Wording text;
  // In `noun`s. With none left, its end is not known.
  uint64_t done = 0;
  uint64_t left = 0;
  std::string noun = "game";
  // For the live view: "LLR 1.20".
  std::string status;
  // It may stop at any time, so what is left is a guess.
  bool is_open_ended = false;
  // If its nouns are not games: a guess at the games that are left.
  uint64_t games_left = 0;
};

struct Report {
  // 0 for a report that is no job's.
  uint64_t job = 0;
  std::string kind;
  Wording title;
  // A test's verdict; or else the job's state, with "broken" for one that could not go on.
  std::string outcome;
  // What the job found, in a sentence.
  Wording answer;
  std::vector<Fact> facts;
  // What a broken job's error says after its first line.
  std::string error_detail;
  std::vector<Wording> warnings;
  std::vector<Section> sections;
  std::vector<Wording> notes;
};

// The warnings, or else the notes. Those that say the same of several subjects become one.
std::vector<Wording> GroupRemarks(std::span<const v1::Remark> remarks, bool warnings);

}  // namespace leitai
