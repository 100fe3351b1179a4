// The routes about jobs, their games and the workers.
#include <algorithm>
#include <deque>
#include <functional>
#include <memory>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "coordinator/client/control_client.h"
#include "coordinator/core/fleet_figures.h"
#include "coordinator/core/ledger.h"
#include "coordinator/store/store.h"
#include "dashboard/routes/analysis_queue.h"
#include "dashboard/routes/game_list.h"
#include "dashboard/routes/html_report.h"
#include "dashboard/routes/job_form.h"
#include "dashboard/routes/json_body.h"
#include "dashboard/routes/played_analysis.h"
#include "dashboard/routes/posted_job.h"
#include "dashboard/routes/recent.h"
#include "dashboard/routes/routes.h"
#include "dashboard/server/route.h"
#include "engine/formats/notations.h"
#include "engine/game/adjudication.h"
#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/games/stored_game.h"
#include "job/job_json.h"
#include "job/kinds/registry.h"
#include "job/ratings/ratings_report.h"
#include "job/report/catalog_json.h"
#include "job/report/json.h"
#include "job/report/render.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/control.pb.h"

namespace leitai {
namespace {

constexpr int64_t kJobsOnAPage = 25;
constexpr int64_t kWorkersOnAPage = 100;
// The fleet's rate is a mean over this many of the coordinator's counts, a second apart.
constexpr size_t kCountsInARate = 5;

absl::StatusOr<uint64_t> GroupNumber(const WebRequest& request, int group) {
  return ParseInt(request.groups[group], 1, INT64_MAX);
}

bool WantsReport(const WebRequest& request) { return request.Parameter("report") == "1"; }

Json RatesJson(const std::deque<GamesAtTime>& counts) {
  Json rates = Json::array();
  for (size_t i = 1; i < counts.size(); ++i) {
    const GamesAtTime& earlier = counts[i - std::min(i, kCountsInARate)];
    rates.push_back({{"seconds_ago", Seconds(counts.back().time - counts[i].time)},
                     {"games_per_second",
                      (counts[i].games - earlier.games) / Seconds(counts[i].time - earlier.time)}});
  }
  return rates;
}

class JobPages {
 public:
  JobPages(Site site, std::shared_ptr<AnalysisQueue> queue,
           std::vector<ListedRepository> repositories)
      : site_(std::move(site)), queue_(std::move(queue)), repositories_(std::move(repositories)) {}

  absl::StatusOr<WebReply> List(const WebRequest& request) {
    ASSIGN_OR_RETURN(const JobId before, request.IntParameter("before", 1, INT64_MAX, INT64_MAX));
    ASSIGN_OR_RETURN(const int64_t limit,
                     request.IntParameter("limit", 1, kMaxPageItems, kJobsOnAPage));
    v1::JobFilter filter;
    filter.set_text(request.Parameter("grep"));
    filter.set_kind(request.Parameter("kind"));
    filter.set_state(request.Parameter("state"));
    filter.set_engine(request.Parameter("engine"));
    filter.set_only_top_level(request.Parameter("top_level") == "1");
    filter.set_last(limit + 1);
    ASSIGN_OR_RETURN(std::vector<JobId> ids, site_.coordinator.FindJobs(filter, before));
    ASSIGN_OR_RETURN(Store store, site_.coordinator.folder().Connect());
    Json jobs = Json::array();
    for (; !ids.empty() && std::ssize(jobs) < limit; ids.pop_back()) {
      ASSIGN_OR_RETURN(
          const std::optional<v1::Job> job,
          site_.coordinator.Summarize(store, ids.back(),
                                      WantsReport(request) ? Detail::kResults : Detail::kProgress));
      if (!job) continue;
      jobs.push_back(JobJson(*job));
      if (WantsReport(request)) jobs.back()["report"] = PageReportJson(*job, /*head_only=*/true);
    }
    return JsonReply({{"jobs", std::move(jobs)}, {"more", !ids.empty()}});
  }

  absl::StatusOr<WebReply> Show(const WebRequest& request) {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kResults));
    Json json = JobJson(job);
    if (WantsReport(request)) json["report"] = PageReportJson(job);
    return JsonReply(json);
  }

  // NOLINTNEXTLINE(*-const): it is called as the other pages are.
  absl::StatusOr<WebReply> Ratings(const WebRequest& request) {
    v1::GetRatingsRequest asked;
    asked.set_anchor(request.Parameter("anchor"));
    const std::string ids = request.Parameter("jobs");
    for (const std::string_view id : Words(ids, ", ")) {
      ASSIGN_OR_RETURN(*asked.mutable_ids()->Add(), At("jobs", ParseInt(id, 1, INT64_MAX)));
    }
    ASSIGN_OR_RETURN(const v1::GetRatingsResponse ratings, site_.coordinator.Ratings(asked));
    Json json = RatingsJson(ratings);
    AddRemarksJson(std::vector(ratings.remarks().begin(), ratings.remarks().end()), json);
    if (WantsReport(request)) json["report"] = ReportJson(RatingsReport(ratings));
    return JsonReply(json);
  }

  absl::StatusOr<WebReply> JobFlags(const WebRequest& request) {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kProgress));
    ASSIGN_OR_RETURN(std::string text, ChangeableFlagsText(job));
    return WebReply{kPlainText, std::move(text)};
  }

  absl::StatusOr<WebReply> Repositories(const WebRequest& /*request*/) {
    return JsonReply(RepositoriesJson(repositories_));
  }

  absl::StatusOr<WebReply> Book(const WebRequest& request) {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kProgress));
    ASSIGN_OR_RETURN(std::string text,
                     BookTextOf(job, [&](uint64_t id) { return site_.coordinator.Book(id); }));
    return WebReply{kPlainText, std::move(text)};
  }

  absl::StatusOr<WebReply> Games(const WebRequest& request) {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kProgress));
    ASSIGN_OR_RETURN(const Json list, GameListJson(site_.coordinator, job, request));
    return JsonReply(list);
  }

  absl::StatusOr<WebReply> Game(const WebRequest& request) {
    return WithGame(request, [&](const StoredGame& game) -> absl::StatusOr<WebReply> {
      const std::string format = request.Parameter("format");
      if (format.empty()) return JsonReply(game.ToJson());
      return RecordReply(*game.setup.game, game.ToRecord(), format, request.Parameter("notation"));
    });
  }

  absl::StatusOr<WebReply> AnalyzeGame(const WebRequest& request) {
    ASSIGN_OR_RETURN(const int ply, request.IntParameter("ply", 0, kMaxGamePlies, 0));
    return WithGame(request, [&](const StoredGame& game) -> absl::StatusOr<WebReply> {
      ASSIGN_OR_RETURN(const Json analysis, PlayedAnalysisJson(site_.coordinator, *queue_, game,
                                                               request.Parameter("engine"), ply));
      return JsonReply(analysis);
    });
  }

  // What the newest job that has judged a game says of it; null if none has.
  absl::StatusOr<WebReply> Annotations(const WebRequest& request) {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kProgress));
    ASSIGN_OR_RETURN(const uint64_t number, GroupNumber(request, 1));
    ASSIGN_OR_RETURN(Store store, site_.coordinator.folder().Connect());
    for (const JobKind& kind : JobKinds()) {
      if (kind.unit_about == nullptr) continue;
      v1::JobFilter filter;
      filter.set_kind(kind.name);
      ASSIGN_OR_RETURN(std::vector<JobId> ids, site_.coordinator.FindJobs(filter));
      for (; !ids.empty() && ids.back() > job.id(); ids.pop_back()) {
        ASSIGN_OR_RETURN(const std::optional<v1::Job> judging,
                         site_.coordinator.Summarize(store, ids.back(), Detail::kProgress));
        const std::optional<uint64_t> unit =
            judging ? kind.unit_about(judging->spec(), job, number) : std::nullopt;
        if (!judging || !unit) continue;
        ASSIGN_OR_RETURN(const std::optional<v1::UnitResult> result,
                         site_.coordinator.ResultOf(judging->id(), *unit));
        if (!result) continue;
        Json json = {{"job", judging->id()}, {"judge", judging->spec().engines(0).name()}};
        json.update(kind.annotations(*result));
        return JsonReply(json);
      }
    }
    return JsonReply(nullptr);
  }

  absl::StatusOr<WebReply> Workers(const WebRequest& request) {
    ASSIGN_OR_RETURN(const int64_t offset, request.IntParameter("offset", 0, INT32_MAX, 0));
    ASSIGN_OR_RETURN(const int64_t limit,
                     request.IntParameter("limit", 1, kMaxPageItems, kWorkersOnAPage));
    const auto kept = workers_.Get("", [&] {
      std::vector<v1::Worker> all = site_.coordinator.Workers();
      std::ranges::stable_partition(all,
                                    [](const auto& worker) { return worker.flags_size() > 0; });
      return all;
    });
    const std::vector<v1::Worker>& all = kept.get();
    const FleetFigures figures = site_.coordinator.Figures();
    Json workers = Json::array();
    for (int64_t i = offset; i < std::min(offset + limit, std::ssize(all)); ++i)
      workers.push_back(WorkerJson(all[i]));
    return JsonReply({{"workers", std::move(workers)},
                      {"more", offset + limit < std::ssize(all)},
                      {"count", all.size()},
                      {"slots", figures.slots},
                      {"games_played", figures.counters.games},
                      {"rates", RatesJson(figures.recent_games)}});
  }

  absl::StatusOr<WebReply> Submit(const WebRequest& request) {
    RETURN_IF_ERROR(CheckIsDaemon());
    ASSIGN_OR_RETURN(const JsonBody body,
                     JsonBody::Parse(request.body, {"job", "book", "request_id"}));
    ASSIGN_OR_RETURN(const std::string job_file, body.Text("job"));
    ASSIGN_OR_RETURN(const std::string book, body.Text("book"));
    ASSIGN_OR_RETURN(Submission submission, ReadPostedJob(job_file, book));
    ASSIGN_OR_RETURN(submission.request_id, body.Text("request_id"));
    return Change([&](ControlClient& control) { return control.Submit(submission); });
  }

  absl::StatusOr<WebReply> Rerun(const WebRequest& request) {
    RETURN_IF_ERROR(CheckIsDaemon());
    ASSIGN_OR_RETURN(const JobId id, GroupNumber(request, 0));
    ASSIGN_OR_RETURN(const JsonBody body, JsonBody::Parse(request.body, {"job", "request_id"}));
    ASSIGN_OR_RETURN(const std::string flags, body.Text("job"));
    return Change([&](ControlClient& control) -> absl::StatusOr<v1::Job> {
      ASSIGN_OR_RETURN(Submission submission, ReadPostedRerun(control, id, flags));
      ASSIGN_OR_RETURN(submission.request_id, body.Text("request_id"));
      return control.Submit(submission);
    });
  }

  absl::StatusOr<WebReply> TestBranch(const WebRequest& request) {
    RETURN_IF_ERROR(CheckIsDaemon());
    return Change([&](ControlClient& control) {
      return SubmitBranchTest(repositories_, request.body, control);
    });
  }

  absl::StatusOr<WebReply> Act(const WebRequest& request) {
    ASSIGN_OR_RETURN(const JobId id, GroupNumber(request, 0));
    const std::string& verb = request.groups[1];
    if (verb == "resume") RETURN_IF_ERROR(CheckIsDaemon());
    return Change([&](ControlClient& control) {
      return verb == "pause"    ? control.Pause(id)
             : verb == "cancel" ? control.Cancel(id)
                                : control.Resume(id);
    });
  }

  Recent<absl::StatusOr<WebReply>>& replies() { return replies_; }

 private:
  absl::StatusOr<v1::Job> FindJob(const WebRequest& request, Detail detail) const {
    ASSIGN_OR_RETURN(const JobId id, GroupNumber(request, 0));
    return site_.coordinator.Describe(id, detail);
  }

  absl::StatusOr<WebReply> WithGame(
      const WebRequest& request,
      const std::function<absl::StatusOr<WebReply>(const StoredGame&)>& answer) const {
    ASSIGN_OR_RETURN(const v1::Job job, FindJob(request, Detail::kProgress));
    ASSIGN_OR_RETURN(const JobSetup setup, ReadJobSetup(job.spec()));
    ASSIGN_OR_RETURN(const uint64_t number, GroupNumber(request, 1));
    std::optional<std::pair<v1::StoredUnit, int>> found;
    RETURN_IF_ERROR(site_.coordinator.VisitGames(
        job, {.lowest = number, .highest = number, .most = 1},
        [&](const v1::StoredUnit& unit, int index) { found = {unit, index}; }));
    if (!found) return absl::NotFoundError(fmt::format("job {} has no game {}", job.id(), number));
    return answer({job.id(), setup, found->first, found->second});
  }

  absl::Status CheckIsDaemon() const {
    if (site_.is_daemon) return absl::OkStatus();
    return absl::FailedPreconditionError(
        "this dashboard ends with the command that serves it, so it starts no job; use `leitai "
        "coordinator --http`");
  }

  // Through Control, which knows how to reach a job that another process runs.
  absl::StatusOr<WebReply> Change(
      const std::function<absl::StatusOr<v1::Job>(ControlClient&)>& change) {
    ASSIGN_OR_RETURN(const std::string token, site_.coordinator.folder().AdminToken());
    const absl::StatusOr<v1::Job> job =
        change(*ControlClient::Connect({site_.private_address, token}));
    replies_.Clear();
    RETURN_IF_ERROR(job.status());
    return JsonReply(JobJson(*job));
  }

  const Site site_;
  const std::shared_ptr<AnalysisQueue> queue_;
  const std::vector<ListedRepository> repositories_;
  Recent<absl::StatusOr<WebReply>> replies_{500ms};
  // A large fleet's list keeps the coordinator's thread for a while.
  Recent<std::vector<v1::Worker>> workers_{2s};
};

}  // namespace

std::vector<Route> JobRoutes(const Site& site, const std::shared_ptr<AnalysisQueue>& queue,
                             const std::vector<ListedRepository>& repositories) {
  using Page = absl::StatusOr<WebReply> (JobPages::*)(const WebRequest&);
  const auto pages = std::make_shared<JobPages>(site, queue, repositories);
  const auto reading = [&](const std::string& path, Page page) {
    return Route{Route::Method::kGet, "/api/v1/" + path, v1::ROLE_READER,
                 [pages, page](const WebRequest& request) {
                   return pages->replies()
                       .Get(request.target, [&] { return (*pages.*page)(request); })
                       .get();
                 }};
  };
  const auto changing = [&](const std::string& path, Page page) {
    return Route{Route::Method::kPost, "/api/v1/" + path, v1::ROLE_ADMIN,
                 [pages, page](const WebRequest& request) { return (*pages.*page)(request); }};
  };
  return {reading("jobs", &JobPages::List),
          reading(R"(jobs/(\d+))", &JobPages::Show),
          reading(R"(jobs/(\d+)/games)", &JobPages::Games),
          reading(R"(jobs/(\d+)/games/(\d+))", &JobPages::Game),
          reading(R"(jobs/(\d+)/games/(\d+)/analysis)", &JobPages::AnalyzeGame),
          reading(R"(jobs/(\d+)/games/(\d+)/review)", &JobPages::Annotations),
          reading(R"(jobs/(\d+)/book)", &JobPages::Book),
          {Route::Method::kGet, "/api/v1/kinds", v1::ROLE_READER,
           [](const WebRequest&) { return JsonReply(JobKindsJson()); }},
          reading(R"(jobs/(\d+)/flags)", &JobPages::JobFlags),
          reading("ratings", &JobPages::Ratings),
          reading("repositories", &JobPages::Repositories),
          changing(R"(jobs/(\d+)/rerun)", &JobPages::Rerun),
          changing("tests", &JobPages::TestBranch),
          reading("workers", &JobPages::Workers),
          changing("jobs", &JobPages::Submit),
          changing(R"(jobs/(\d+)/(pause|resume|cancel))", &JobPages::Act)};
}

}  // namespace leitai
