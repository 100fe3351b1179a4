// Jobs and their units, played without a network.
#pragma once

#include <google/protobuf/text_format.h>

#include "job/kinds/registry.h"
#include "job/spec/job.h"
#include "job/submission.h"
#include "tests/support/support.h"
#include "worker/play/pair.h"

namespace leitai::test {

// A small Gomoku match, with `more` merged in as text.
inline v1::JobSpec MatchSpec(const std::string& more = "") {
  v1::JobSpec spec;
  for (const std::string& text : {std::string(R"(game: "gomoku" seed: 1 tournament { pairs: 4 }
                                                 engines { name: "a" builtin { name: "patterns" } }
                                                 engines { name: "b" builtin { name: "runs" } })"),
                                  more}) {
    v1::JobSpec part;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &part));
    spec.MergeFrom(part);
  }
  return spec;
}

inline v1::UnitResult PlayUnit(const JobSetup& setup, const v1::Task& task) {
  static StallDetector stall_detector;
  std::vector<std::unique_ptr<Player>> players;
  const PlayerSource source = [&](int engine) -> Player& {
    return *players.emplace_back(MakeBuiltinPlayer(setup.engines[engine], {}));
  };
  return Must(PlayPair(setup, task.pair(), source, stall_detector));
}

struct TestJob {
  explicit TestJob(v1::JobSpec spec, std::vector<Opening> book = {}) {
    Submission submission{std::move(spec), std::move(book)};
    Must(CompleteSubmission(submission));
    setup = std::make_shared<const JobSetup>(Must(ReadSpec(submission.spec)));
    job = Must(MakeJob(setup, submission.book));
  }

  v1::UnitResult Play(uint64_t unit) const { return PlayUnit(*setup, job->Plan(unit)); }

  std::shared_ptr<const JobSetup> setup;
  std::unique_ptr<Job> job;
};

}  // namespace leitai::test
