#include "engine/gomoku/game.h"
#include "engine/standalone/gomocup.h"

int main(int argc, char** argv) {
  return leitai::standalone::RunProgram(leitai::gomoku::Type(),
                                        leitai::standalone::MakeGomocupSession, argc, argv);
}
