// Stored files over gRPC's streams, whose pieces each have a `content`.
#pragma once

#include <cstdint>
#include <string>

#include <grpcpp/support/sync_stream.h>

#include "base/status.h"
#include "base/system/content_store.h"

namespace leitai {

template <typename Piece>
absl::Status SendStoredFile(const ContentStore& files, const std::string& sha256,
                            grpc::ServerWriter<Piece>& writer) {
  Piece piece;
  return files.Read(sha256, [&](std::string_view chunk) {
    piece.mutable_content()->assign(chunk);
    return writer.Write(piece) ? absl::OkStatus() : absl::CancelledError();
  });
}

// `piece` is the first, which has been read and names the hash.
template <typename Piece>
absl::Status ReceiveFile(const ContentStore& files, Piece piece, grpc::ServerReader<Piece>& reader,
                         uint64_t max_bytes) {
  return files.Add(std::string(piece.sha256()), [&](const ChunkSink& sink) -> absl::Status {
    uint64_t bytes = 0;
    do {
      bytes += piece.content().size();
      if (bytes > max_bytes) {
        return BadInput("it is larger than the coordinator's --max-upload of {} MiB",
                        max_bytes / kMebibyte);
      }
      RETURN_IF_ERROR(sink(piece.content()));
    } while (reader.Read(&piece));
    return absl::OkStatus();
  });
}

}  // namespace leitai
