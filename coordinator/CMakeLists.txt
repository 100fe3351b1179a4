leitai_library(coordinator_stats
  SOURCES stats/elo.cc stats/ratings.cc stats/sprt.cc stats/student.cc
  USES base
  HIDES Eigen3::Eigen Boost::headers)

leitai_library(coordinator_scheduler SOURCES scheduler/scheduler.cc USES base)

leitai_library(coordinator_jobs
  SOURCES jobs/imported_games.cc jobs/job.cc jobs/pair_plan.cc jobs/pair_report.cc jobs/pair_tally.cc jobs/replay.cc
          jobs/speed.cc jobs/speed_tally.cc jobs/sprt.cc jobs/tournament.cc
  USES coordinator_stats wire)

# All but the network: it runs, and is tested, without gRPC.
leitai_library(coordinator_core
  SOURCES store/data_folder.cc store/database.cc store/schema.cc store/store.cc
          core/coordinator.cc core/dispatcher.cc core/event_loop.cc core/ledger.cc core/roster.cc
          core/submission.cc
  USES coordinator_jobs coordinator_scheduler
  HIDES SQLite::SQLite3)

leitai_library(coordinator_service
  SOURCES service/control_service.cc service/fleet_service.cc service/server.cc
  USES coordinator_core wire_channel)
