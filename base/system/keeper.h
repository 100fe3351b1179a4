// A keeper is a small process between us and a program that we do not trust. The kernel can end a
// child with its parent, but not the child's own children, such as an engine behind a shell script.
// The keeper adopts those, and ends them all when the program exits or when our end of a socket
// closes, as it does however we die.
//
// The keeper is a fork of a threaded process, so all here but ProcessTitleRoom makes system calls
// only. It names and ends itself without the C library, since ThreadSanitizer's wrappers of those
// two take a lock that another thread may have held at the fork.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace leitai {

// The bytes that this process's command line takes. Call it before the fork.
size_t ProcessTitleRoom();

// Makes this process, whose signals must be blocked, the adopter of its descendants.
void BecomeKeeper(size_t title_room);

// Waits until `program` exits or `lifeline` closes, ends every descendant, writes the program's
// wait status to `lifeline`, and exits.
[[noreturn]] void Keep(pid_t program, int lifeline);

// Ends any fork of this process.
[[noreturn]] void ExitChild(int status);

// Closes every descriptor from `first` up but `spared`.
void CloseDescriptorsExcept(int first, int spared);

}  // namespace leitai
