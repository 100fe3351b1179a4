// The file of games that a fit or a trainer learns from. FitTask has its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "base/files.h"
#include "base/status.h"
#include "job/spec/job_reader.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

// The same for two records with the same start and moves.
uint64_t GameIdentity(const v1::GameRecord& record);

// Writes each game of these jobs once, but for forfeits, until there are `enough_plies`. The jobs
// must be of the game and rules of `spec`.
absl::Status WriteTrainingGames(const v1::JobSpec& spec,
                                const google::protobuf::RepeatedField<uint64_t>& ids,
                                uint64_t enough_plies, JobReader& jobs, const ChunkSink& sink);

// Goes on until the file ends, or `visit` fails or gives false.
absl::Status ReadTrainingGames(
    const std::filesystem::path& path,
    const std::function<absl::StatusOr<bool>(const v1::GameRecord&)>& visit);

}  // namespace leitai
