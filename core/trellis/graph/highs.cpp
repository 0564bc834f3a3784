// HiGHS (Huangfu and Hall 2018) is loaded when it is first needed, and not linked. So a program
// starts as fast as it would without, and still runs on a machine that has no HiGHS.
#include <trellis/graph/highs.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/system.hpp>

#ifdef TRELLIS_HIGHS_LIBRARY

#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>

namespace trellis {
namespace {

void* open_highs_library() {
  const std::string path = TRELLIS_HIGHS_LIBRARY;
  std::string cause;
  for (const std::string& candidate : {path, path.substr(path.rfind('/') + 1)}) {
    if (void* library = os::load_library(candidate, cause)) return library;
  }
  throw Error(
      fmt::format("the decoder ilp needs HiGHS, which could not be loaded ({}); install it where "
                  "the system finds libraries, or use the decoder dual",
                  cause));
}

struct HighsApi {
  template <typename Function>
  Function* find(const char* name) const {
    if (void* address = os::find_function(library, name))
      return reinterpret_cast<Function*>(address);
    throw Error(fmt::format("this HiGHS has no {}; install version 1.15 or later", name));
  }

  void* library = open_highs_library();
  decltype(Highs_create)* create = find<decltype(Highs_create)>("Highs_create");
  decltype(Highs_destroy)* destroy = find<decltype(Highs_destroy)>("Highs_destroy");
  decltype(Highs_setStringOptionValue)* set =
      find<decltype(Highs_setStringOptionValue)>("Highs_setStringOptionValue");
  decltype(Highs_setBoolOptionValue)* set_flag =
      find<decltype(Highs_setBoolOptionValue)>("Highs_setBoolOptionValue");
  decltype(Highs_setDoubleOptionValue)* set_number =
      find<decltype(Highs_setDoubleOptionValue)>("Highs_setDoubleOptionValue");
  decltype(Highs_passMip)* pass = find<decltype(Highs_passMip)>("Highs_passMip");
  decltype(Highs_run)* run = find<decltype(Highs_run)>("Highs_run");
  decltype(Highs_getModelStatus)* status =
      find<decltype(Highs_getModelStatus)>("Highs_getModelStatus");
  decltype(Highs_getSolution)* solution = find<decltype(Highs_getSolution)>("Highs_getSolution");
};

const HighsApi& highs_api() {
  static const HighsApi api;
  return api;
}

std::optional<std::vector<double>> run_highs(const IntegerProgram& program, bool is_relaxed,
                                             std::chrono::steady_clock::time_point started) {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started;
  const HighsApi& api = highs_api();
  const std::unique_ptr<void, decltype(api.destroy)> highs(api.create(), api.destroy);
  api.set_flag(highs.get(), "output_flag", 0);
  api.set(highs.get(), "threads", "1");
  api.set(highs.get(), "mip_rel_gap", "0");
  api.set_number(highs.get(), "time_limit", std::max(program.seconds - spent.count(), 0.0));
  if (is_relaxed) api.set(highs.get(), "presolve", "off");  // It takes longer than it saves.

  const auto count = [](const auto& items) { return static_cast<int>(items.size()); };
  std::vector<double> columns(program.gains.size());
  const std::vector<int> continuous(columns.size());
  api.pass(highs.get(), count(columns), count(program.row_starts), count(program.entry_columns),
           kHighsMatrixFormatRowwise, kHighsObjSenseMaximize, 0, program.gains.data(),
           columns.data(), program.ceilings.data(), program.lower_limits.data(),
           program.upper_limits.data(), program.row_starts.data(), program.entry_columns.data(),
           program.entry_weights.data(), (is_relaxed ? continuous : program.is_integer).data());
  api.run(highs.get());
  const int status = api.status(highs.get());
  if (status == kHighsModelStatusInfeasible || status == kHighsModelStatusUnboundedOrInfeasible) {
    return std::nullopt;
  }
  if (status == kHighsModelStatusTimeLimit) {
    throw Error(
        fmt::format("the decoder ilp passed its limit of {} seconds on one problem; use the "
                    "decoder dual, or fewer rules",
                    program.seconds));
  }
  if (status != kHighsModelStatusOptimal) {
    throw Error(fmt::format("HiGHS stopped with model status {}; use the decoder dual", status));
  }
  api.solution(highs.get(), columns.data(), nullptr, nullptr, nullptr);
  return columns;
}

}  // namespace

void require_highs() { highs_api(); }

// Most programs that come from text have a whole-numbered relaxation, which is far quicker solved.
std::optional<std::vector<double>> solve_with_highs(const IntegerProgram& program) {
  const auto started = std::chrono::steady_clock::now();
  std::optional<std::vector<double>> relaxed = run_highs(program, true, started);
  const auto is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
  if (!relaxed || std::ranges::all_of(*relaxed, is_whole)) return relaxed;
  return run_highs(program, false, started);
}

}  // namespace trellis

#else

namespace trellis {

void require_highs() {
  throw Error(
      "the decoder ilp needs HiGHS, and this build of Trellis has none; use the decoder dual, or "
      "install HiGHS and build the native program again");
}

std::optional<std::vector<double>> solve_with_highs(const IntegerProgram& /*program*/) {
  require_highs();
  return std::nullopt;
}

}  // namespace trellis

#endif
