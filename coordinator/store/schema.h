// The database's format, and the steps from each format to the next.
#pragma once

#include <span>

#include "coordinator/store/database.h"

namespace leitai {

// Step n is the SQL that leads from format n to format n + 1.
using Migrations = std::span<const char* const>;
Migrations AllMigrations();

// Whether Migrate has work to do. Fails for a database that is not Leitai's, or of a newer format.
absl::StatusOr<bool> NeedsMigration(Database& database, Migrations steps = AllMigrations());

// No other process may be using the database. A step that fails changes nothing.
absl::Status Migrate(Database& database, Migrations steps = AllMigrations());

}  // namespace leitai
