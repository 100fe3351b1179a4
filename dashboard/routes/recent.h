#pragma once

#include <future>
#include <map>
#include <string>
#include <utility>

#include "base/mutex.h"
#include "base/time.h"

namespace leitai {

// Keeps values for a moment, so that many tabs that ask for one cost no more than one tab does.
// Thread-safe.
template <typename Value>
class Recent {
 public:
  explicit Recent(Duration lifetime) : lifetime_(lifetime) {}

  // Those who ask while it is being made wait for it.
  template <typename Maker>
  std::shared_future<Value> Get(const std::string& key, Maker make) {
    std::packaged_task<Value()> task(std::move(make));
    std::shared_future<Value> value = task.get_future().share();
    {
      const MutexLock lock(mutex_);
      std::erase_if(entries_,
                    [now = Now()](const auto& entry) { return entry.second.expiry < now; });
      if (const auto found = entries_.find(key); found != entries_.end())
        return found->second.value;
      if (entries_.size() < kMaxEntries) entries_[key] = {value, TimePoint::max()};
    }
    task();
    const MutexLock lock(mutex_);
    if (const auto made = entries_.find(key); made != entries_.end())
      made->second.expiry = Now() + lifetime_;
    return value;
  }

  void Clear() {
    const MutexLock lock(mutex_);
    entries_.clear();
  }

 private:
  static constexpr size_t kMaxEntries = 64;

  struct Entry {
    std::shared_future<Value> value;
    TimePoint expiry;
  };

  const Duration lifetime_;
  Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace leitai
