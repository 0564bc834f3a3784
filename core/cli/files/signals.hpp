#pragma once

#include <string>

// How the program ends on INT, TERM, HUP and their like: it removes its temporary files, and then
// dies of the signal. One that was ignored when the program started, as under nohup, stays ignored.
// The handlers are in the system's own file. Here is what they share with the rest of the program.
namespace trellis::cli {

/// From now on, INT, TERM and HUP only ask the command to stop: it should poll stop_signal(), save
/// its work, and exit with 128 plus that number. A second Ctrl-C still ends the program at once.
void defer_stop_signals();
/// The signal that has asked the command to stop, or 0.
int stop_signal();

/// A copy of `path` that lasts as long as the program, for mkstemp() to complete. Whatever file it
/// names when a signal ends the program is removed.
char* register_temporary(std::string path);

/// For a handler: leaves `signal` for stop_signal() to give. False if the program must end now.
bool try_to_defer(int signal);
/// Safe in a handler.
void for_each_temporary(void (*visit)(const char* path));

}  // namespace trellis::cli
