// Many workers in one process, each on a connection of its own. They speak the real protocol, and
// answer every lease at once with legal Xiangqi games that were made beforehand.
//
// usage: load_generator book FILE
//        load_generator ADDRESS TOKEN_FILE WORKERS
// The job must play that book, with --max-plies 110. It prints a line once all are connected.
#include <condition_variable>
#include <deque>
#include <fstream>
#include <iostream>
#include <thread>

#include "base/text.h"
#include "engine/registry.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "proto/channel/channel.h"
#include "proto/wire/convert.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

constexpr int kPlies = 110;
// Together they make four million different pairs, so that few are repeats.
constexpr int kOpenings = 100;
constexpr int kGamesOfEach = 200;

std::vector<Opening> MakeBook(const Game& game) {
  std::vector<Opening> book;
  for (Random random(1); book.size() < kOpenings;)
    book.push_back({.moves = game.ProposeOpening(random, 8)->MovesText()});
  return book;
}

// Random legal moves, with figures of the sizes that a real engine reports.
v1::GameRecord MakeGameRecord(const Game& game, const Opening& opening, Random& random) {
  while (true) {
    const std::unique_ptr<Position> position = *game.Open(opening);
    v1::GameRecord record;
    record.set_opening_plies(position->plies());
    while (position->plies() < kPlies && !position->outcome().over()) {
      position->Play(random.Pick(position->LegalMoves()));
      AppendFigures({.depth = random.Between(10, 25),
                     .score = random.Between(-400, 400),
                     .nodes = random.Between(50'000, 900'000)},
                    Duration(random.Between(20'000'000, 400'000'000)), *record.mutable_figures());
    }
    if (position->outcome().over()) continue;
    record.set_moves(position->MovesText());
    record.set_result(v1::GAME_RESULT_DRAW);
    record.set_reason("max_plies");
    return record;
  }
}

using Pool = std::map<std::string, std::vector<v1::GameRecord>>;

class LoadWorker final : public grpc::ClientBidiReactor<v1::WorkRequest, v1::WorkResponse> {
 public:
  LoadWorker(const Endpoint& endpoint, int number, const Pool& pool, std::atomic<int>& welcomed)
      : stub_(OpenChannel(endpoint)), pool_(pool), welcomed_(welcomed) {
    AddToken(endpoint.token, context_);
    stub_.async()->Work(&context_, this);
    v1::WorkRequest request;
    request.mutable_hello()->set_protocol_version(kProtocolVersion);
    request.mutable_hello()->set_name(fmt::format("load-{}", number));
    request.mutable_hello()->set_slots(1);
    Send(std::move(request));
    StartRead(&incoming_);
    // Heartbeats come from outside any reaction.
    AddHold();
    StartCall();
  }

  void Beat() {
    if (!has_spoken_.exchange(false)) Send({});
  }

 private:
  void Send(v1::WorkRequest request) {
    const std::lock_guard lock(mutex_);
    unsent_.push_back(std::move(request));
    if (unsent_.size() == 1) StartWrite(&unsent_.front());
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    unsent_.pop_front();
    if (ok && !unsent_.empty()) StartWrite(&unsent_.front());
  }

  void OnReadDone(bool ok) override {
    if (!ok) {
      std::cerr << "a worker has lost the coordinator\n";
      _exit(1);
    }
    if (incoming_.has_silence_limit()) ++welcomed_;
    v1::WorkRequest request;
    for (const v1::Offer& offer : incoming_.offers()) {
      v1::Answer& answer = *request.add_answers();
      answer.set_job(offer.job());
      answer.set_kind(v1::ANSWER_KIND_ACCEPTED);
    }
    for (const v1::Lease& lease : incoming_.leases()) Answer(lease, *request.add_deliveries());
    if (!request.answers().empty() || !request.deliveries().empty()) {
      has_spoken_ = true;
      Send(std::move(request));
    }
    StartRead(&incoming_);
  }

  void Answer(const v1::Lease& lease, v1::Delivery& delivery) const {
    const v1::PairTask& task = lease.task().pair();
    const std::vector<v1::GameRecord>& games = pool_.at(task.opening().moves());
    Random random(task.seed());
    *delivery.mutable_id() = lease.id();
    // As long as the figures say, so that leases are sized as for real games at 10+0.1.
    delivery.mutable_result()->set_nanos(Duration(40s).count());
    for (const bool swapped : {false, true}) {
      v1::GameRecord& record = *delivery.mutable_result()->add_games() =
          games[random.Below(games.size())];
      record.set_first(swapped ? task.opponent() : task.engine());
      record.set_second(swapped ? task.engine() : task.opponent());
    }
  }

  v1::FleetService::Stub stub_;
  grpc::ClientContext context_;
  const Pool& pool_;
  std::atomic<int>& welcomed_;
  v1::WorkResponse incoming_;
  std::recursive_mutex mutex_;
  std::deque<v1::WorkRequest> unsent_;
  std::atomic<bool> has_spoken_ = false;
};

[[noreturn]] void Generate(const Game& game, const Endpoint& endpoint, int count) {
  Pool pool;
  Random random(2);
  for (const Opening& opening : MakeBook(game)) {
    for (int i = 0; i < kGamesOfEach; ++i)
      pool[opening.moves].push_back(MakeGameRecord(game, opening, random));
  }
  std::atomic<int> welcomed = 0;
  std::deque<LoadWorker> workers;
  // Each beats every 5 s, as a real one does, and not all at once.
  constexpr size_t kTicksInABeat = 250;
  bool announced = false;
  for (size_t tick = 0;; ++tick, std::this_thread::sleep_for(20ms)) {
    while (std::ssize(workers) < std::min(count, welcomed + 200))
      workers.emplace_back(endpoint, workers.size(), pool, welcomed);
    if (welcomed == count && !std::exchange(announced, true))
      std::cout << count << " connected\n" << std::flush;
    for (size_t i = tick % kTicksInABeat; i < workers.size(); i += kTicksInABeat) workers[i].Beat();
  }
}

}  // namespace
}  // namespace leitai

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto game = *leitai::MakeGame("xiangqi");
  if (words.size() == 3) {
    leitai::Generate(*game, {words[0], leitai::ReadToken(words[1]).value()},
                     static_cast<int>(leitai::ToInt(words[2]).value()));
  }
  std::ofstream book(words.at(1));
  for (const leitai::Opening& opening : leitai::MakeBook(*game)) book << opening.moves << "\n";
}
