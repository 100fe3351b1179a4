// The database's format, and the steps from each format to the next.
#pragma once

#include "coordinator/store/database.h"

namespace leitai {

// Whether Migrate has work to do. Fails for a database that is not Leitai's, or of a newer format.
absl::StatusOr<bool> NeedsMigration(Database& database);

// No other process may be using the database.
absl::Status Migrate(Database& database);

}  // namespace leitai
