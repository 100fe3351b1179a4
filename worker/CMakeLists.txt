# A worker knows only tasks, so it has none of the kinds of job.
leitai_library(copies USES job_spec)
leitai_library(players USES worker_copies)
leitai_library(play USES worker_players engine_fit)
leitai_library(slots USES worker_play)
leitai_library(agent USES worker_slots proto_channel)
