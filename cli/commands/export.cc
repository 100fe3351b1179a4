// `leitai job export`.
#include <algorithm>

#include "base/text.h"
#include "cli/client/interrupt.h"
#include "cli/commands/commands.h"
#include "cli/commands/job_action.h"
#include "cli/output/samples.h"

namespace leitai {
namespace {

absl::StatusOr<ExportOptions> ReadExportOptions(const Arguments& arguments, bool samples) {
  ExportOptions options{.output = arguments.Path("output"),
                        .zstd = arguments.Has("zstd"),
                        .only_quiet = arguments.Has("quiet-positions"),
                        .only_unique = arguments.Has("unique")};
  if (!samples && (options.only_quiet || options.only_unique))
    return BadInput("--quiet-positions and --unique need --samples");
  if (samples && arguments.Has("all"))
    return BadInput("samples come only from the counted games, so --all does not apply");
  if (options.output == "-") options.output.reset();
  std::filesystem::path name = Lower(options.output.value_or("").filename().string());
  if (name.extension() == ".zst") {
    options.zstd = true;
    name = name.stem();
  }
  // The first choice is the default.
  std::vector<std::string> formats = samples ? SampleFormats() : GameFormats();
  const auto named = std::ranges::find_if(
      formats, [&](const std::string& format) { return name.extension() == "." + format; });
  if (named != formats.end()) std::iter_swap(formats.begin(), named);
  ASSIGN_OR_RETURN(options.format, arguments.Choice("format", formats));
  ASSIGN_OR_RETURN(options.writing.notation,
                   arguments.Choice("notation", {"iccs", "ucci", "wxf", "chinese"}));
  if (arguments.Has("encoding")) {
    if (samples || options.format == kJsonLinesFormat)
      return BadInput("--encoding is for games in PGN, SGF, .psq or CSV");
    options.writing.encoding = Upper(arguments.Text("encoding"));
  }
  return options;
}

absl::StatusOr<ExitStatus> ExportJob(const Arguments& arguments, Venue& venue, uint64_t id) {
  const bool samples =
      arguments.Has("samples") || EqualsIgnoreCase(arguments.Text("format"), kRapfiFormat);
  ASSIGN_OR_RETURN(const ExportOptions options, ReadExportOptions(arguments, samples));
  ASSIGN_OR_RETURN(const v1::Job job, venue.control().Get(id));
  if (job.spec().has_speed())
    return BadInput("a speed job has no games; `job report --format csv` gives its table");
  ASSIGN_OR_RETURN(JobSetup setup, ReadSpec(job.spec()));
  // So that no draft is left behind.
  if (options.output) DeferInterrupt();
  ASSIGN_OR_RETURN(const std::unique_ptr<Exporter> exporter,
                   samples ? ExportSamples(std::move(setup), options)
                           : ExportGames(job, std::move(setup), options));
  v1::ExportUnitsRequest request;
  request.set_id(job.id());
  request.set_key(job.key());
  request.set_all(arguments.Has("all"));
  RETURN_IF_ERROR(venue.control().Export(
      request, [&](const v1::StoredUnit& unit) { return exporter->Add(unit); }));
  RETURN_IF_ERROR(exporter->Finish());
  return kExitDone;
}

}  // namespace

Command ExportCommand() {
  return {
      .name = "export",
      .summary = "Write a job's games in order, or its positions as training samples",
      .example = "leitai job export 1 --output games.pgn",
      .operands = kAnyJob,
      .flags =
          Flags{{"format", Join(GameFormats(), "|"),
                 "the form of the games (by --output's ending, else pgn)"},
                {"notation", "iccs|ucci|wxf|chinese",
                 "how PGN writes Xiangqi moves: H2-E2, h2e2, C2.5 or 炮二平五 (iccs)"},
                {"encoding", "NAME", "the encoding to write, such as gbk (utf-8)"},
                {"output", "FILE", "where to write, or a folder for psq (standard output)"},
                {"zstd", "", "compress it, as an --output that ends in .zst does"},
                {"all", "", "also the games that are stored but not counted"},
                {"samples", "", "a line for each position, as " + Join(SampleFormats(), ", ")},
                {"quiet-positions", "", "only samples with no check, capture, four or forced end"},
                {"unique", "", "only the first sample of each position"}} +
          VenueFlags(),
      .run = AtVenue(ExportJob)};
}

}  // namespace leitai
