// A repeatable engine that MinGW builds for Windows. It speaks Gomocup, or UCCI to whoever asks.
// Its play hangs on STYLE.TXT beside it, in any letter case, and on the file that `INFO net` names.
// If its style is "crash", it does so on its second move of a game.
#include <windows.h>

#include <fstream>
#include <set>
#include <sstream>

#define main textbook_main
#include "../bench/textbook_xiangqi.cc"
#undef main

namespace {

std::string style;

std::string FirstWordOf(const std::string& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

size_t Choose(size_t choices, size_t plies) {
  return std::hash<std::string>()(style + std::to_string(plies)) % choices;
}

void PlayGomoku(std::set<int>& stones) {
  constexpr int kSize = 15;
  if (style == "crash" && stones.size() > 6)
    RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);
  int cell = static_cast<int>(Choose(kSize * kSize, stones.size()));
  while (!stones.insert(cell).second) cell = (cell + 1) % (kSize * kSize);
  std::cout << cell % kSize << "," << cell / kSize << std::endl;
}

// "fen FEN moves MOVE...". Returns whether Red is to move.
bool SetUpXiangqi(std::istream& words, size_t& plies) {
  std::string word, placement, side;
  words >> word >> placement >> side;
  bool red = Load(placement + " " + side);
  while (words >> word && word != "moves") {
  }
  for (plies = 0; words >> word; ++plies, red = !red)
    Play({word[1] - '0', word[0] - 'a', word[3] - '0', word[2] - 'a'});
  return red;
}

void PlayXiangqi(bool red, size_t plies) {
  const std::vector<Move> moves = LegalMoves(red);
  const Move& move = moves.at(Choose(moves.size(), plies));
  std::cout << "bestmove " << char('a' + move.file) << move.rank << char('a' + move.to_file)
            << move.to_rank << std::endl;
}

}  // namespace

int main() {
  char own[MAX_PATH];
  const std::string path(own, GetModuleFileNameA(nullptr, own, MAX_PATH));
  style = FirstWordOf(path.substr(0, path.rfind('\\')) + "\\STYLE.TXT");
  std::set<int> stones;
  bool red = true;
  size_t plies = 0;
  for (std::string line, command; std::getline(std::cin, line);) {
    std::istringstream words(line);
    words >> command;
    if (command == "START" || command == "RESTART") {
      stones.clear();
      std::cout << "MESSAGE I am " << path << "\nOK" << std::endl;
    }
    if (command == "ABOUT") std::cout << "name=\"windows\"" << std::endl;
    // Like many Windows programs, it knows no path without a drive.
    if (line.rfind("INFO net Z:\\", 0) == 0) style += FirstWordOf(line.substr(line.find('Z')));
    if (int x = 0, y = 0;
        std::sscanf(line.c_str() + (command == "TURN" ? 5 : 0), "%d,%d", &x, &y) == 2)
      stones.insert(15 * y + x);
    if (command == "BEGIN" || command == "TURN" || command == "DONE") PlayGomoku(stones);
    if (command == "ucci") std::cout << "ucciok" << std::endl;
    if (command == "isready") std::cout << "readyok" << std::endl;
    if (command == "position") red = SetUpXiangqi(words, plies);
    if (command == "go") PlayXiangqi(red, plies);
    if (command == "END" || command == "quit") return 0;
  }
}
