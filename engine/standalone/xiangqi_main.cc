#include "engine/standalone/uci.h"
#include "engine/xiangqi/game.h"

int main(int argc, char** argv) {
  return leitai::standalone::RunProgram(leitai::xiangqi::Type(), leitai::standalone::MakeUciSession,
                                        argc, argv);
}
