leitai_library(worker_copies
  SOURCES copies/build.cc copies/cache_folder.cc copies/copy_folder.cc copies/file_finder.cc
          copies/installation.cc copies/machine_paths.cc copies/path_guard.cc copies/program_cache.cc
          copies/unused_files.cc
  USES wire)

leitai_library(worker_players
  SOURCES players/behaviour.cc players/builtin_player.cc players/conversation.cc
          players/examination.cc players/gomocup.cc players/options.cc players/probe.cc
          players/program_player.cc players/protocol.cc players/session.cc players/uci.cc
          players/xboard.cc players/xiangqi_dialect.cc
  USES worker_copies)

leitai_library(worker_play
  SOURCES play/appraisal.cc play/book_maker.cc
          play/conformance.cc play/machine_speed.cc play/pair.cc play/pulse.cc play/referee.cc
          play/sample.cc play/selfplay.cc
          agent/memory_shares.cc agent/player_cache.cc agent/prepared_job.cc agent/slot.cc
          agent/work_queue.cc
  USES worker_players)

leitai_library(worker_agent SOURCES agent/agent.cc agent/download.cc USES worker_play wire_channel)
