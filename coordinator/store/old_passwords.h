#pragma once

#include "coordinator/store/database.h"

namespace leitai {

// Format 1 kept the password of a git= URL. This takes each out of such a database, and out of the
// file's free pages. It does nothing to any other format.
absl::Status ForgetStoredPasswords(Database& database);

}  // namespace leitai
