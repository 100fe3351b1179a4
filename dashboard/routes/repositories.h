// The repositories that a coordinator's owner has listed, whose branches the page may test.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "coordinator/client/control_client.h"
#include "job/kinds/reproduce.h"
#include "job/report/json.h"
#include "job/versions/engine_text.h"

namespace leitai {

struct ListedRepository {
  std::string name;
  // With git= and without ref=.
  EngineText engine;
  std::string base;
  // A test's job file, without its engines.
  WrittenJob test;
};

// docs/dashboard.md has the file's form. An error names the line.
absl::StatusOr<std::vector<ListedRepository>> ReadRepositories(const std::filesystem::path& path);

// What the form starts from. It shows no path, URL or command.
Json RepositoriesJson(const std::vector<ListedRepository>& repositories);

// Starts a test of one ref against another, as the body of a request asks for it.
absl::StatusOr<v1::Job> SubmitBranchTest(const std::vector<ListedRepository>& repositories,
                                         std::string_view request, ControlClient& control);

}  // namespace leitai
