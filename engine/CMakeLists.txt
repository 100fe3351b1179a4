leitai_library(engine_game
  SOURCES game/adjudication.cc game/analysis.cc game/game.cc game/openings.cc game/position.cc
          game/random_engine.cc game/settings.cc game/suite.cc game/time_control.cc
          search/budget.cc search/cpu.cc search/hash_table.cc search/switches.cc
  USES base)

leitai_library(engine_xiangqi
  SOURCES xiangqi/board.cc xiangqi/chase.cc xiangqi/classic.cc xiangqi/evaluation.cc
          xiangqi/exchange.cc xiangqi/features.cc xiangqi/fen.cc xiangqi/fitted_weights.cc
          xiangqi/game.cc xiangqi/history.cc xiangqi/modern.cc xiangqi/modern_evaluation.cc
          xiangqi/moves.cc xiangqi/notation.cc xiangqi/openings.cc xiangqi/position.cc
          xiangqi/tables.cc xiangqi/tactics.cc
  USES engine_game)

leitai_library(engine_gomoku
  SOURCES gomoku/board.cc gomoku/classic.cc gomoku/fitted_weights.cc gomoku/game.cc
          gomoku/kill_solver.cc gomoku/kills.cc gomoku/modern.cc gomoku/notation.cc
          gomoku/openings.cc gomoku/patterns.cc gomoku/position.cc gomoku/rules.cc gomoku/runs.cc
          gomoku/shape_board.cc gomoku/shape_weights.cc gomoku/shapes.cc gomoku/weight_engine.cc
  USES engine_game)

leitai_library(engine SOURCES registry.cc USES engine_xiangqi engine_gomoku)

leitai_library(engine_fit
  SOURCES fit/fitter.cc fit/regression.cc
  USES engine_game
  HIDES Eigen3::Eigen)

leitai_library(engine_formats
  SOURCES formats/book.cc formats/csv.cc formats/cursor.cc formats/draft.cc formats/game_file.cc
          formats/importer.cc
          formats/move_comment.cc formats/notations.cc formats/pgn_reader.cc formats/pgn_tags.cc
          formats/pgn_writer.cc formats/psq.cc formats/reader.cc formats/sgf_reader.cc
          formats/sgf_writer.cc formats/writer.cc
          xiangqi/chinese.cc xiangqi/move_reader.cc xiangqi/phrase.cc xiangqi/san.cc xiangqi/wxf.cc
  USES engine base_text_file)

leitai_library(engine_standalone
  SOURCES standalone/configuration.cc standalone/gomocup.cc standalone/gomocup_limits.cc
          standalone/session.cc standalone/thinker.cc standalone/uci.cc standalone/uci_go.cc
  USES engine)

add_executable(leitai-xiangqi standalone/xiangqi_main.cc)
target_link_libraries(leitai-xiangqi PRIVATE engine_standalone)

add_executable(pbrain-leitai standalone/gomoku_main.cc)
target_link_libraries(pbrain-leitai PRIVATE engine_standalone)
