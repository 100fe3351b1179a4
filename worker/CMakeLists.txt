leitai_library(worker_players
  SOURCES players/builtin_player.cc players/conversation.cc players/gomocup.cc players/installation.cc players/options.cc
          players/probe.cc players/program_player.cc players/protocol.cc players/session.cc
          players/uci.cc players/xboard.cc players/xiangqi_dialect.cc
  USES wire)

leitai_library(worker_play
  SOURCES play/appraisal.cc play/book_maker.cc
          play/conformance.cc play/machine_speed.cc play/pair.cc play/pulse.cc play/referee.cc
          play/sample.cc play/selfplay.cc
          agent/copy_layout.cc agent/prepared_job.cc agent/program_cache.cc agent/slot.cc
          agent/work_queue.cc
  USES worker_players)

leitai_library(worker_agent SOURCES agent/agent.cc agent/download.cc USES worker_play wire_channel)
