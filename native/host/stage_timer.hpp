// Measures how long a program spends in each stage, so that a caller can see what ran where.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace safe_sycl {

// lib/ describes these fields, in its StageTiming.
struct Stage {
  enum class Kind : std::uint8_t { program, sort, index };

  Kind kind;
  std::string device;
  bool compiled;
  std::string refusal{};
  double ms = 0;
};

class StageTimer {
 public:
  // Until this is called, the timer records nothing and never reads the clock.
  void start() {
    started_ = true;
    last_lap_ = Clock::now();
  }

  // Adds the time since the last lap, or since the start, to the stage that is like this one.
  void lap(const Stage& like) {
    if (!started_) return;
    auto stage = std::ranges::find_if(stages_, [&](const Stage& x) {
      return x.kind == like.kind && x.device == like.device && x.compiled == like.compiled;
    });
    if (stage == stages_.end()) stage = stages_.insert(stage, like);
    if (!like.refusal.empty()) stage->refusal = like.refusal;
    const Clock::time_point now = Clock::now();
    stage->ms +=
        std::chrono::duration<double, std::milli>(now - std::exchange(last_lap_, now)).count();
  }

  [[nodiscard]] bool has_started() const { return started_; }
  // In the order of their first use.
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool started_ = false;
  Clock::time_point last_lap_;
  std::vector<Stage> stages_;
};

}  // namespace safe_sycl
