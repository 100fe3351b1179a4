#include "coordinator/core/examinations.h"

#include <utility>

#include <google/protobuf/util/message_differencer.h>

#include "base/files.h"
#include "job/spec/program_check.h"
#include "job/spec/version.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

ExaminationFit Adopt(const v1::Examination& examination, v1::JobSpec& spec) {
  using google::protobuf::util::MessageDifferencer;
  if (std::cmp_greater_equal(examination.engine(), spec.engines_size()) ||
      examination.ByteSizeLong() > kMebibyte) {
    return ExaminationFit::kDiffers;
  }
  v1::Engine& stored = *spec.mutable_engines(static_cast<int>(examination.engine()));
  if (stored.has_profile()) {
    const bool same = MessageDifferencer::Equals(stored.profile(), examination.profile()) &&
                      (examination.has_found() ? MessageDifferencer::Equals(
                                                     stored.program().found(), examination.found())
                                               : !stored.program().found().files_stay());
    return same ? ExaminationFit::kSame : ExaminationFit::kDiffers;
  }
  if (!stored.has_program()) return ExaminationFit::kDiffers;
  v1::Engine examined = stored;
  *examined.mutable_profile() = examination.profile();
  if (examination.has_found() && !stored.program().has_found()) {
    v1::FoundFiles& found = *examined.mutable_program()->mutable_found() = examination.found();
    // A worker cannot make a job name stored files.
    found.set_files_stay(true);
    found.clear_unused_sha256();
  }
  examined.DiscardUnknownFields();
  if (!CheckProgram(examined).ok()) return ExaminationFit::kDiffers;
  examined.set_version(VersionId(examined));
  stored = std::move(examined);
  return ExaminationFit::kAdopted;
}

}  // namespace leitai
