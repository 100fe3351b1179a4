leitai_library(coordinator_stats
  SOURCES stats/elo.cc stats/laplacian.cc stats/outlier.cc stats/player_groups.cc stats/ratings.cc
          stats/sprt.cc stats/stopped_test.cc stats/student.cc
  USES base
  HIDES Eigen3::Eigen Boost::headers)

leitai_library(coordinator_scheduler
  SOURCES scheduler/granting.cc scheduler/scheduler.cc scheduler/unit_table.cc
  USES base)

leitai_library(coordinator_jobs
  SOURCES jobs/game_plan.cc jobs/game_report.cc jobs/game_tally.cc jobs/imported_games.cc jobs/imported_players.cc
          jobs/job.cc jobs/replay.cc jobs/selfplay.cc jobs/speed.cc jobs/speed_tally.cc jobs/sprt.cc
          jobs/tournament.cc jobs/tune.cc jobs/tune_terms.cc
  USES coordinator_stats wire)

# All but the network: it runs, and is tested, without gRPC.
leitai_library(coordinator_core
  SOURCES store/backup.cc store/data_folder.cc store/database.cc store/game_index.cc
          store/job_locks.cc store/keyring.cc store/old_passwords.cc store/schema.cc store/seal.cc
          store/store.cc
          core/coordinator.cc core/dispatcher.cc core/event_loop.cc core/examinations.cc
          core/fitness.cc core/intake.cc core/job_desk.cc core/job_workers.cc
          core/ledger.cc core/oversight.cc core/roster.cc core/rules_upgrade.cc
          core/submission.cc core/verifier.cc core/worker_tally.cc
  USES coordinator_jobs coordinator_scheduler
  HIDES SQLite::SQLite3 ZLIB::ZLIB)

leitai_library(coordinator_web
  SOURCES web/metrics.cc web/visitors.cc web/web_server.cc
  USES coordinator_core
  HIDES PkgConfig::httplib PkgConfig::prometheus)

leitai_library(coordinator_service
  SOURCES service/control_service.cc service/fleet_service.cc service/gate.cc service/server.cc
  USES coordinator_web wire_channel
  HIDES gRPC::grpc++_reflection)
