#include "progress.hpp"

#include <trellis/base/format.hpp>
#include <trellis/text/text_table.hpp>

#include <iostream>

#include "files/system.hpp"

namespace trellis::cli {

Progress::Progress(const Trainer& trainer, bool is_quiet)
    : trainer_(&trainer),
      is_quiet_(is_quiet),
      has_bar_(!is_quiet && os::is_terminal(os::Stream::error)),
      shown_passes_(trainer.passes().size()) {}

Progress::~Progress() { erase_bar(); }

void Progress::erase_bar() const {
  if (has_bar_) std::cerr << "\r\x1b[K";
}

void Progress::update() {
  for (; !is_quiet_ && shown_passes_ < trainer_->passes().size(); ++shown_passes_) {
    const PassReport& report = trainer_->passes()[shown_passes_];
    const bool is_likelihood = trainer_->outline().normalization == Normalization::joint;
    std::string line =
        fmt::format("pass {}{}{}", report.pass, is_likelihood ? "  log likelihood " : "  loss ",
                    fixed_point(is_likelihood ? -report.loss : report.loss, 3));
    if (report.score) {
      line += fmt::format(
          "{}{}", trainer_->outline().has_spans() ? "  held-out F1 " : "  held-out accuracy ",
          percent(*report.score));
    }
    erase_bar();
    std::cerr << fmt::format("{}  {} s\n", line, fixed_point(seconds(), 2));
    next_draw_ = 0;
  }
  if (has_bar_ && seconds() >= next_draw_) draw_bar();
}

void Progress::draw_bar() {
  constexpr int cells = 30;
  next_draw_ = seconds() + 0.1;
  // L-BFGS stops when it converges, so only its current pass has a known length.
  const Plan& plan = trainer_->plan();
  const double passes = static_cast<double>(trainer_->passes().size());
  const double done = plan.is_online() ? (passes + trainer_->pass_fraction()) / plan.epochs
                                       : trainer_->pass_fraction();
  std::string bar;
  for (int cell = 0; cell < cells; ++cell) bar += cell < done * cells ? "█" : "░";
  std::cerr << fmt::format("\r{} pass {}{}\x1b[K", bar, trainer_->passes().size() + 1,
                           plan.is_online() ? fmt::format(" of {}", plan.epochs) : "");
}

}  // namespace trellis::cli
