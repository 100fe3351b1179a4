// The dashboard's routes, which docs/http.md lists.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "dashboard/routes/analysis_queue.h"
#include "dashboard/routes/repositories.h"
#include "dashboard/server/route.h"
#include "engine/formats/record.h"
#include "engine/game/game.h"
#include "job/report/json.h"

namespace leitai {

std::vector<Route> DashboardRoutes(const Site& site,
                                   const std::vector<ListedRepository>& repositories = {});

// Its parts.

// Jobs, their games and the workers; and changes to jobs.
std::vector<Route> JobRoutes(const Site& site, const std::shared_ptr<AnalysisQueue>& queue,
                             const std::vector<ListedRepository>& repositories);
// The referee and the built-in engines, for any position.
std::vector<Route> BoardRoutes(const std::shared_ptr<AnalysisQueue>& queue);

// One game as a file's text. An empty `notation` is the usual one.
absl::StatusOr<WebReply> RecordReply(const Game& game, const Record& record,
                                     const std::string& format, const std::string& notation);

inline WebReply JsonReply(const Json& json) { return {"application/json", JsonText(json)}; }

}  // namespace leitai
