#include "engine/standalone/session.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/mutex.h"
#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"

namespace leitai::standalone {
namespace {

std::string Usage(std::string_view program, const Configuration& configuration) {
  std::string text = fmt::format("usage: {} [ENGINE] [key=value...]\n\n", program);
  for (const SettingSpec& option : configuration.Options()) {
    text += fmt::format("  {:<28} {} ({})\n", option.name + "=" + option.Text(option.initial),
                        option.help, option.RangeText());
  }
  return text;
}

void Converse(Session& session) {
  LineFeeder feeder(session);
  std::array<char, 4 * kKibibyte> buffer{};
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, buffer.data(), buffer.size()));
    if (count <= 0) break;
    if (!feeder.Feed({buffer.data(), static_cast<size_t>(count)})) return;
  }
  if (feeder.Feed("\n")) session.Close();
}

}  // namespace

bool LineFeeder::Feed(std::string_view bytes) {
  for (const char c : bytes) {
    if (c != '\n' && c != '\r') {
      overlong_ = line_.size() == kMaxCommandLength;
      if (!overlong_) line_ += c;
      continue;
    }
    if (std::exchange(overlong_, false)) {
      session_.HandleOverlongLine();
    } else if (!session_.Handle(line_)) {
      return false;
    }
    line_.clear();
  }
  return true;
}

int RunProgram(const GameType& game, SessionFactory make_session, int argc, char** argv) {
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  const bool wants_help = std::erase(arguments, "--help") + std::erase(arguments, "-h") > 0;
  absl::StatusOr<Configuration> configuration = Configuration::FromArguments(game, arguments);
  if (!configuration.ok()) {
    fmt::print(stderr, "error: {}\n", MessageOf(configuration.status()));
    return 2;
  }
  if (wants_help) {
    fmt::print("{}", Usage(argv[0], *configuration));
    return 0;
  }
  Mutex output;
  const auto send = [&](const std::string& lines) {
    const MutexLock lock(output);
    // With nobody listening there is nobody to tell, and the input will close too.
    WriteAll(STDOUT_FILENO, lines).IgnoreError();
  };
  Converse(*make_session(*std::move(configuration), {.send = send}));
  return 0;
}

}  // namespace leitai::standalone
