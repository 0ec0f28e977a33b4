// The threads of one sort, and the flag that stops them.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>

#include "../../backends/backend.hpp"
#include "../system/threads.hpp"

namespace safe_sycl::host::sorting {

// Each stage of a sort trusts what the one before has left, so a cancelled sort ends by throwing.
struct SortCancelled : std::exception {};

struct Team {
  // One task is a piece of this many rows, unless the work has a better way to divide itself.
  static constexpr std::size_t rows_in_piece = std::size_t{1} << 15;

  std::size_t threads;
  const std::atomic<bool>& cancelled;

  [[nodiscard]] Team alone() const { return {1, cancelled}; }

  void stop_if_cancelled() const {
    if (cancelled.load(std::memory_order_relaxed)) throw SortCancelled();
  }

  template <class Task>
  void for_each(std::size_t count, const Task& task) const {
    const auto checked = [&](std::size_t i) {
      stop_if_cancelled();
      task(i);
    };
    if (count == 1) return checked(0);
    for_each_task(count, threads, checked);
  }

  // Calls task(begin, end) for each piece of the rows.
  template <class Task>
  void for_each_piece(std::size_t rows, const Task& task) const {
    for_each(divide_up(rows, rows_in_piece), [&](std::size_t i) {
      task(i * rows_in_piece, std::min(rows, (i + 1) * rows_in_piece));
    });
  }
};

}  // namespace safe_sycl::host::sorting
