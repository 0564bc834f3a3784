#pragma once

#include <string>

// How the program ends on INT, TERM, HUP and their like: it removes its temporary files, and then
// dies of the signal. One that was ignored when the program started, as under nohup, stays ignored.
namespace trellis::cli {

/// Call it once, at the start.
void handle_signals();

/// From now on, INT, TERM and HUP only ask the command to stop: it should poll stop_signal(), save
/// its work, and exit with 128 plus that number. A second Ctrl-C still ends the program at once.
void defer_stop_signals();
/// The signal that has asked the command to stop, or 0.
int stop_signal();

/// A copy of `path` that lasts as long as the program, for mkstemp() to complete. Whatever file it
/// names when a signal ends the program is removed.
char* register_temporary(std::string path);

/// Removes the temporary files, and dies of `signal`.
[[noreturn]] void end_by_signal(int signal);

}  // namespace trellis::cli
