#include "shares.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "interpreter/interpreter.hpp"
#include "system/bitmaps.hpp"
#include "system/threads.hpp"

namespace safe_sycl::host {
namespace {

// One share of the rows, and what came of it.
struct Share {
  Rows rows;
  std::uint64_t kept = 0;
  std::uint64_t failed_rows = 0;
  List<RowFailure> failures{};
};

// Each thread gets several shares, so that they end together although some rows cost more. A share
// is whole tiles, and so a multiple of 8 rows, which keeps two threads out of one byte of a bitmap.
std::uint64_t rows_in_share(const Work& work, std::size_t running_shares) {
  const std::uint64_t rows = work.execution.rows;
  if (running_shares != 0) return round_up(divide_up(rows, running_shares), most_tile_rows);
  if (work.schedule.threads == 1 || work.execution.program.is_sequential()) return rows;
  return round_up(std::min<std::uint64_t>(divide_up(rows, 16 * work.schedule.threads), 1 << 18),
                  work.schedule.tile_rows);
}

std::vector<Share> cut_into_shares(const Work& work, std::size_t running_shares) {
  const std::uint64_t rows = work.execution.rows;
  const std::uint64_t each = rows_in_share(work, running_shares);
  std::vector<Share> shares;
  for (std::uint64_t begin = 0; begin < rows; begin += each) {
    shares.push_back({{.begin = begin, .end = std::min(rows, begin + each), .output = begin}});
  }
  return shares;
}

// Calls take(interpreter, share) for the shares in order, on many threads, until it gives false.
template <class Take>
void take_shares(const Work& work, std::span<Share> shares, Take take) {
  std::atomic<std::size_t> next{0};
  share_work(std::min(work.schedule.threads, shares.size()), [&](std::size_t thread) {
    try {
      Interpreter interpreter(work, thread);
      for (std::size_t i = next++; i < shares.size() && !work.cancelled; i = next++) {
        if (!take(interpreter, shares[i])) next = shares.size();
      }
    } catch (...) {
      next = shares.size();
      throw;
    }
  });
}

// Runs the filters on all the rows first, so that the outputs take no more memory than is needed,
// and each share can write its rows straight to their final place.
void make_outputs(Work& work, std::span<Share> shares) {
  std::uint64_t room = work.execution.rows;
  if (work.schedule.sifts) {
    take_shares(work, shares, [](Interpreter& interpreter, Share& share) {
      share.kept = interpreter.sift(share.rows);
      return true;
    });
    room = 0;
    for (Share& share : shares) share.rows.output = std::exchange(room, room + share.kept);
  }
  work.make_outputs(room);
}

// Moves the kept rows of the shares together.
void close_gaps(const Work& work, std::span<const Share> shares) {
  for_each_task(work.outputs.size(), work.schedule.threads, [&](std::size_t i) {
    std::byte* const output = work.outputs[i];
    const std::uint64_t bytes = work.execution.program.outputs()[i].bits / 8;
    std::uint64_t to = 0;
    for (const Share& share : shares) {
      const std::uint64_t from = bytes == 0 ? share.rows.begin : share.rows.output;
      if (from != to && bytes == 0) copy_bits(output, to, output, from, share.kept);
      if (from != to) std::memmove(output + to * bytes, output + from * bytes, share.kept * bytes);
      to += share.kept;
    }
  });
}

List<RowFailure> join_failures(std::span<Share> shares) {
  std::size_t count = 0;
  for (const Share& share : shares) count += share.failures.size();
  List<RowFailure> all = std::move(shares.front().failures);
  all.reserve(count);
  for (Share& share : shares.subspan(1)) {
    const List<RowFailure> own = std::move(share.failures);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace

Outcome run_in_shares(Work& work, std::span<const RunningValues> running) {
  std::vector<Share> shares = cut_into_shares(work, running.size());
  if (work.execution.makes_outputs()) make_outputs(work, shares);
  Outcome outcome;
  outcome.outputs = std::move(work.made);
  if (shares.empty()) return outcome;
  take_shares(work, shares, [&](Interpreter& interpreter, Share& share) {
    if (!running.empty())
      interpreter.use_running(running[static_cast<std::size_t>(&share - shares.data())]);
    share.kept = interpreter.run(share.rows);
    share.failures = interpreter.take_failures();
    share.failed_rows = interpreter.take_failed_rows();
    // Every earlier share has been taken already, so the first failure will still be found.
    return work.skips_failures || share.failures.empty();
  });
  outcome.failures = join_failures(shares);
  if (!work.skips_failures && !outcome.failures.empty()) {
    outcome.failures.resize(1);
    outcome.outputs.clear();
    return outcome;
  }
  for (const Share& share : shares) {
    outcome.rows += share.kept;
    outcome.skipped += share.failed_rows;
  }
  if (outcome.rows != work.execution.rows && !work.cancelled) close_gaps(work, shares);
  return outcome;
}

}  // namespace safe_sycl::host
