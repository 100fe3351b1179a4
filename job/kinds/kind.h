// All that the rest of Leitai knows of a kind of job. Each kind is a folder beside this file.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "job/games/results_report.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// What a user asked for.
struct JobRequest {
  const Arguments& arguments;
  ProgramSources& sources;
  // Null where a job may not refer to others.
  JobReader* jobs = nullptr;
  // Gives the specs of the stored jobs that no workflow made. May be null.
  std::function<absl::StatusOr<std::vector<v1::JobSpec>>()> earlier;
  // Tells the user of a step that may take long.
  std::function<void(std::string_view)> notify = [](std::string_view) {};
};

// A file that a job gives its user, such as settings or a book.
struct ResultFile {
  std::string text;
  // For the command that writes it: more keys for the job's JSON, and a line for its report.
  Json keys = Json::object();
  Wording note;
  // If set, the content is this stored file, and not `text`.
  std::string sha256;
};

struct ResultFormat {
  // As `job report --format` takes it, and the ending of a file's name that implies it. If that is
  // empty, any ending does that is not a report's.
  std::string name;
  std::string extension;
  // Unless it is told where to write the file, the job's command prints it in place of the report.
  bool is_printed = false;
  // `path` is where it will be written, if that is known. NotFound means that the job is sound, and
  // has no such file.
  absl::StatusOr<ResultFile> (*make)(const v1::Job&, JobReader&,
                                     const std::optional<std::filesystem::path>& path) = nullptr;
};

inline const auto kCsvFlag =
    SwitchFlag({.name = "csv", .help = "print a speed job's result as CSV"});
inline const Flag kResultFlag = PathFlag(
    {.name = "output", .help = "where to write the job's result, such as settings or a book"});

inline constexpr const char* kToCompare = "To compare engines";
inline constexpr const char* kToExplain = "To see why an engine is weaker";
inline constexpr const char* kToFollow = "To follow an engine over time";
inline constexpr const char* kToTrain = "To train engines";

// A function that may be null says so.
struct JobKind {
  // Its field in a job's spec, and its `kind` in JSON and in job files.
  std::string name;

  // The words of its command. A kind with none is made by another kind's command.
  std::vector<std::string> command;
  std::string alias;
  // Its command's heading in `leitai --help`.
  std::string purpose;
  std::string summary;
  std::string example;
  // These two are also the keys of its job files.
  Flag operands = kEngineOperands;
  Flags flags;
  // Flags that say what to print, and so are no part of the job.
  Flags report_flags;
  // Completes a spec in which the flags' own fields are already set.
  absl::Status (*read)(const JobRequest&, Submission&) = nullptr;
  // Lines of a job file for built-in engines, for the dashboard to start from. May be null.
  std::string (*sample)(const GameType&) = nullptr;
  // The spec as a command would send it, where that differs from the stored one. May be null.
  v1::JobSpec (*as_written)(const v1::JobSpec&) = nullptr;

  // `make` gives a Workflow.
  bool is_workflow = false;
  // Its flags may hold sweeps.
  bool takes_sweeps = false;
  // Its units, or those of its jobs, are games, which can be listed and exported.
  bool has_games = true;
  // Where all meet all, the totals grow with the square of their number.
  int max_engines = 64;
  // Fills in the kind's own defaults, in a submission that is otherwise complete. May be null.
  absl::Status (*complete)(const JobSetup&, Submission&) = nullptr;
  // Writes the file that its tasks read, from other jobs. May be null.
  absl::Status (*write_input)(const v1::JobSpec&, JobReader&, const ChunkSink&) = nullptr;
  // For a kind that holds its book in its spec: a file that reads back as that book. May be null.
  std::string (*book_text)(const v1::JobSpec&) = nullptr;
  // May be null.
  v1::Workload (*workload)(const v1::JobSpec&) = nullptr;
  // Checks the kind's part of the spec. Only Plan and Check need the book, in the order of play.
  absl::StatusOr<std::unique_ptr<Job>> (*make)(std::shared_ptr<const JobSetup>,
                                               std::vector<Opening> book) = nullptr;

  Extent (*extent)(const v1::Job&) = GamesExtent;
  // The job may lack its report.
  void (*add_json)(const v1::Job&, Json&) = nullptr;
  // Adds the answer, facts and sections, for a job that has its report and some results.
  void (*add_results)(const v1::Job&, const JobSetup&, Report&) = nullptr;
  // What each engine is to the job, where they differ in that.
  std::vector<Wording> roles;
  std::optional<ResultFormat> result;
  // For a kind that judges other jobs' games: its unit that is about this game of that job, if one
  // is; and what the page shows of that unit's result. Both may be null.
  std::optional<uint64_t> (*unit_about)(const v1::JobSpec&, const v1::Job& other,
                                        uint64_t game) = nullptr;
  Json (*annotations)(const v1::UnitResult&) = nullptr;
};

}  // namespace leitai
