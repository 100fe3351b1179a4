// `leitai job export`.
#include "cli/output/export.h"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "base/status.h"
#include "base/system/interrupt.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_action.h"
#include "cli/output/output_file.h"
#include "cli/output/samples.h"
#include "coordinator/client/control_client.h"
#include "engine/formats/notations.h"
#include "engine/formats/writer.h"
#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/games/stored_game.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/job_reader.h"
#include "job/spec/sample_maker.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

const auto kExportFormatFlag = TextFlag({.name = "format",
                                         .help = "the form of the games",
                                         .placeholder = Join(GameFormats(), "|"),
                                         .otherwise = "by --output's ending, else pgn"});
const auto kNotationFlag = ChoiceFlag(
    NotationNames(), {.name = "notation",
                      .help = "how PGN writes Xiangqi moves: H2-E2, h2e2, C2.5 or 炮二平五",
                      .usual = WriteOptions().notation});
const auto kOutputEncodingFlag = TextFlag({.name = "encoding",
                                           .help = "the encoding to write, such as gbk",
                                           .placeholder = "NAME",
                                           .usual = "utf-8"});
const Flag kExportPathFlag = PathFlag({.name = "output",
                                       .help = "where to write, or a folder for psq",
                                       .otherwise = "standard output"});
const auto kZstdFlag = SwitchFlag(
    {.name = "zstd", .help = "compress the output, as an --output that ends in .zst does"});
const auto kAllGamesFlag =
    SwitchFlag({.name = "all", .help = "also write the games that are stored but not counted"});
const auto kSamplesFlag =
    SwitchFlag({.name = "samples",
                .help = "write each position for training, as " + Join(SampleFormatNames(), ", ")});
const auto kQuietPositionsFlag = SwitchFlag(
    {.name = "quiet-positions", .help = "only samples with no check, capture, four or forced end"});
const auto kUniqueFlag =
    SwitchFlag({.name = "unique", .help = "only the first sample of each position"});
const auto kBookFlag =
    SwitchFlag({.name = "book", .help = "write the job's book of openings, and no games"});

// The format that is named, or else the one that the output's ending suggests, if any.
std::string FormatAskedFor(const Arguments& arguments) {
  if (arguments.Has(kExportFormatFlag)) return Lower(arguments.Get(kExportFormatFlag));
  std::filesystem::path name = Lower(arguments.Path(kExportPathFlag).value_or("").string());
  if (name.extension() == ".zst") name = name.stem();
  for (const SampleFormat& format : SampleFormats()) {
    if (name.extension() == format.extension) return format.name;
  }
  for (const std::string& format : GameFormats()) {
    if (name.extension() == "." + format && !arguments.Get(kSamplesFlag)) return format;
  }
  return "";
}

bool WantsSamples(const Arguments& arguments) {
  const std::string format = FormatAskedFor(arguments);
  return arguments.Get(kSamplesFlag) || (std::ranges::count(SampleFormatNames(), format) > 0 &&
                                         std::ranges::count(GameFormats(), format) == 0);
}

absl::StatusOr<ExportOptions> ReadExportOptions(const Arguments& arguments, bool samples) {
  ExportOptions options{.output = arguments.Path(kExportPathFlag),
                        .zstd = arguments.Get(kZstdFlag),
                        .only_quiet = arguments.Get(kQuietPositionsFlag),
                        .only_unique = arguments.Get(kUniqueFlag)};
  if (!samples && (options.only_quiet || options.only_unique))
    return BadInput("--quiet-positions and --unique need --samples");
  if (samples && arguments.Get(kAllGamesFlag))
    return BadInput("samples come only from the counted games, so --all does not apply");
  if (options.output == "-") options.output.reset();
  if (Lower(options.output.value_or("").extension().string()) == ".zst") options.zstd = true;
  // The first choice is the default.
  const std::vector<std::string> formats = samples ? SampleFormatNames() : GameFormats();
  const std::string format = FormatAskedFor(arguments);
  ASSIGN_OR_RETURN(
      options.format,
      At("--format", ChoiceFlag(formats, {}).parse(format.empty() ? formats.front() : format)));
  options.writing.notation = arguments.Get(kNotationFlag);
  if (arguments.Has(kOutputEncodingFlag)) {
    if (samples || options.format == kJsonLinesFormat)
      return BadInput("--encoding is for games in PGN, SGF, .psq or CSV");
    options.writing.encoding = Upper(arguments.Get(kOutputEncodingFlag));
  }
  return options;
}

absl::Status ExportBook(const Arguments& arguments, ControlClient& control, const v1::Job& job) {
  for (const Flag& flag : Flags{kExportFormatFlag, kNotationFlag, kOutputEncodingFlag, kZstdFlag,
                                kAllGamesFlag, kSamplesFlag, kQuietPositionsFlag, kUniqueFlag}) {
    if (arguments.Has(flag))
      return BadInput("--{} is for games, and does not go with --book", flag.name);
  }
  ASSIGN_OR_RETURN(const std::string text,
                   BookTextOf(job, [&](uint64_t id) { return control.Book(id); }));
  return OutputFile::WriteWhole(arguments.Path(kExportPathFlag), text);
}

absl::Status CheckAllOfOneGame(const v1::Job& job, const Game& game) {
  for (const v1::Job& part : JobsWithUnits(job)) {
    ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(part.spec()));
    if (setup.game->Title() != game.Title()) {
      return BadInput("job {} has games of {} and of {}; for samples, name one of its jobs",
                      job.id(), game.Title(), setup.game->Title());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ExitStatus> ExportJob(const Arguments& arguments, ControlConnection& connection,
                                     uint64_t id) {
  ControlClient& control = connection.control();
  if (arguments.Get(kBookFlag)) {
    ASSIGN_OR_RETURN(const v1::Job job, control.Get(id));
    RETURN_IF_ERROR(ExportBook(arguments, control, job));
    return kExitDone;
  }
  const bool samples = WantsSamples(arguments);
  ASSIGN_OR_RETURN(const ExportOptions options, ReadExportOptions(arguments, samples));
  ASSIGN_OR_RETURN(const v1::Job job, JobWithGames(control, id));
  ASSIGN_OR_RETURN(const JobSetup whole, ReadSpec(job.spec()));
  if (samples) RETURN_IF_ERROR(CheckAllOfOneGame(job, *whole.game));
  // So that no draft is left behind.
  if (options.output) DeferInterrupt();
  ASSIGN_OR_RETURN(const std::unique_ptr<Exporter> exporter,
                   samples ? ExportSamples(whole.game, options) : ExportGames(whole.game, options));
  uint64_t games_before = 0;
  for (const v1::Job& part : JobsWithUnits(job)) {
    ASSIGN_OR_RETURN(const JobSetup setup, ReadJobSetup(part.spec()));
    v1::ExportUnitsRequest request = UnitsOf(part);
    request.set_all(arguments.Get(kAllGamesFlag));
    uint64_t last = games_before;
    RETURN_IF_ERROR(control.Export(request, [&](const v1::StoredUnit& unit) -> absl::Status {
      for (int index = 0; index < unit.result().games_size(); ++index) {
        const StoredGame game{part.id(), setup, unit, index, games_before};
        last = game.number();
        RETURN_IF_ERROR(exporter->Add(game));
      }
      return absl::OkStatus();
    }));
    games_before = last;
  }
  RETURN_IF_ERROR(exporter->Finish());
  return kExitDone;
}

}  // namespace

Command ExportCommand() {
  return {.name = "export",
          .summary = "Write a job's games in order, its positions as training samples, or its book",
          .example = "leitai job export 1 --output games.pgn",
          .operands = kAnyJob,
          .flags = Flags{kExportFormatFlag, kNotationFlag, kOutputEncodingFlag, kExportPathFlag,
                         kZstdFlag, kAllGamesFlag, kSamplesFlag, kQuietPositionsFlag, kUniqueFlag,
                         kBookFlag} +
                   ConnectionFlags(),
          .run = Connected(ExportJob)};
}

}  // namespace leitai
