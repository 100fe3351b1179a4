#include "dashboard/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "leitai/v1/admin.pb.h"
#include "proto/wire/convert.h"

namespace leitai {

std::string MetricsText(const FleetFigures& figures) {
  prometheus::Registry registry;
  const auto gauge = [&](const std::string& name, const std::string& help) -> auto& {
    return prometheus::BuildGauge().Name("leitai_" + name).Help(help).Register(registry);
  };
  const auto count = [&](const std::string& name, const std::string& help, uint64_t value) {
    prometheus::BuildCounter()
        .Name("leitai_" + name + "_total")
        .Help(help)
        .Register(registry)
        .Add({})
        .Increment(value);
  };
  // One for the fleet, which is there even with no job, and one for each job.
  const auto sum_over_jobs = [&](const std::string& name, const std::string& help, auto member) {
    prometheus::Gauge& total = gauge(name, help).Add({});
    auto& each = gauge("job_" + name, help);
    for (const JobFigures& job : figures.jobs) {
      total.Increment(job.*member);
      each.Add({{"job_id", std::to_string(job.id)}}).Set(job.*member);
    }
  };

  gauge("build_info", "The release.").Add({{"version", LeitaiVersion()}}).Set(1);
  gauge("running_jobs", "Jobs that are running.").Add({}).Set(figures.jobs.size());
  sum_over_jobs("counted_units", "Units of running jobs that are counted.",
                &JobFigures::counted_units);
  sum_over_jobs("queued_units", "Units that wait for a worker.", &JobFigures::queued_units);
  sum_over_jobs("leased_units", "Units that workers hold.", &JobFigures::leased_units);
  sum_over_jobs("wanted_slots", "Slots that would play all queued and leased units at once.",
                &JobFigures::wanted_slots);
  sum_over_jobs("queued_seconds", "What one slot would take over the queued units.",
                &JobFigures::queued_seconds);
  auto& workers = gauge("workers", "Connected workers.");
  for (int number = v1::WORKER_STATE_IDLE; number <= v1::WorkerState_MAX; ++number) {
    const auto state = static_cast<v1::WorkerState>(number);
    workers.Add({{"state", EnumWord(v1::WorkerState_Name(state), "WORKER_STATE_")}})
        .Set(figures.workers.contains(state) ? figures.workers.at(state) : 0);
  }
  gauge("slots", "Slots of the connected workers.").Add({}).Set(figures.slots);
  gauge("store_failing", "1 while results cannot be stored.")
      .Add({})
      .Set(figures.store_is_failing ? 1 : 0);
  const FleetCounters& counters = figures.counters;
  count("games", "Games that were replayed and stored as results.", counters.games);
  count("commits", "Writes of results to the disk.", counters.commits);
  count("revoked_attempts", "Attempts that were lost or void, and replaced.",
        counters.revoked_attempts);
  count("refused_records", "Results that failed replay.", counters.refused_records);
  count("mismatches", "Units that two workers played differently.", counters.mismatches);
  count("silent_workers", "Workers that were dismissed for silence.", counters.silent_workers);
  return prometheus::TextSerializer().Serialize(registry.Collect());
}

}  // namespace leitai
