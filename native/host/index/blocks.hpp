// An index takes its rows a block at a time, and shares each of its passes among the threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "../system/threads.hpp"

namespace safe_sycl::host {

// The rows from `first` up to but not including `end`.
struct RowRange {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }

  // Calls visit(part) for consecutive parts of at most `rows`.
  template <class Visit>
  [[gnu::always_inline]] void in_parts(std::size_t rows, Visit visit) const {
    for (std::size_t at = first; at < end; at += rows)
      visit(RowRange{at, std::min(at + rows, end)});
  }
};

// So few rows that their packed keys stay in the first-level cache.
inline constexpr std::size_t keys_in_a_tile = 1024;

class Blocks {
 public:
  // A block's keys stay in the second-level cache, and a row within it fits 15 bits.
  static constexpr std::size_t rows_each = std::size_t{1} << 15;

  Blocks(std::size_t rows, const std::atomic<bool>& cancelled)
      : rows_(rows), cancelled_(cancelled) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t count() const { return (rows_ + rows_each - 1) / rows_each; }
  [[nodiscard]] bool is_cancelled() const { return cancelled_; }
  [[nodiscard]] RowRange operator[](std::size_t block) const {
    return {block * rows_each, std::min((block + 1) * rows_each, rows_)};
  }

  // Each thread calls start(), which makes its working space and gives the function that does a
  // task. Tasks are taken in ascending order. Once the job is cancelled none begins, so a later
  // pass never reads what an earlier one left undone.
  template <class Start>
  void share(std::size_t tasks, Start start) const {
    std::atomic<std::size_t> next{0};
    share_work(std::min({tasks, count(), thread_limit()}), [&](std::size_t /*thread*/) {
      auto task = start();
      for (std::size_t i = next++; i < tasks && !cancelled_; i = next++) task(i);
    });
  }

  // Calls visit(range) for each block of a list of `length` things.
  template <class Visit>
  void for_each(std::size_t length, Visit visit) const {
    const Blocks list(length, cancelled_);
    list.share(list.count(), [&] { return [&](std::size_t block) { visit(list[block]); }; });
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for_each(rows_, visit);
  }

 private:
  std::size_t rows_;
  const std::atomic<bool>& cancelled_;
};

}  // namespace safe_sycl::host
