// Measures how long a program spends on each route, so that a caller can see what ran where.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace safe_sycl {

// How rows are computed. `tiles` is the host's interpreter, and the others run on another device.
enum class Route : std::uint8_t { tiles, single, one_pass, stepwise };

struct Stage {
  std::string device;
  Route route;
  double ms;
};

class StageTimer {
 public:
  // Until this is called, the timer records nothing and never reads the clock.
  void start() {
    started_ = true;
    last_lap_ = Clock::now();
  }

  // Adds the time since the last lap, or since the start, to the stage of that route.
  void lap(std::string_view device, Route route) {
    if (!started_) return;
    auto stage = std::ranges::find(stages_, route, &Stage::route);
    if (stage == stages_.end()) stage = stages_.insert(stage, {std::string(device), route, 0});
    const Clock::time_point now = Clock::now();
    stage->ms +=
        std::chrono::duration<double, std::milli>(now - std::exchange(last_lap_, now)).count();
  }

  [[nodiscard]] bool has_started() const { return started_; }
  // One for each route that was taken, in the order of their first use.
  [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool started_ = false;
  Clock::time_point last_lap_;
  std::vector<Stage> stages_;
};

}  // namespace safe_sycl
