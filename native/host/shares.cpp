#include "shares.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "interpreter/interpreter.hpp"
#include "system/bitmaps.hpp"
#include "system/threads.hpp"

namespace safe_sycl::host {
namespace {

// What came of one share of the rows.
struct Share {
  std::uint64_t kept = 0;
  std::uint64_t failed_rows = 0;
  List<RowFailure> failures;
};

// Each thread gets several shares, so that they end together although some rows cost more. A share
// is whole tiles, and so a multiple of 8 rows, which keeps two threads out of one byte of a bitmap.
std::uint64_t rows_in_share(const Work& work) {
  const std::uint64_t rows = work.execution.rows;
  if (work.schedule.threads == 1) return rows;
  return round_up(std::min<std::uint64_t>(divide_up(rows, 16 * work.schedule.threads), 1 << 18),
                  work.schedule.tile_rows);
}

// Each share wrote its kept rows from the position of its own first row, so this moves them
// together.
void close_gaps(const Work& work, std::uint64_t share_rows, std::span<const Share> shares) {
  for (std::size_t i = 0; i < work.outputs.size(); ++i) {
    std::byte* const output = work.outputs[i];
    const std::uint64_t bytes = work.execution.program.outputs()[i].bits / 8;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    for (const Share& share : shares) {
      if (from != to && bytes == 0) copy_bits(output, to, output, from, share.kept);
      if (from != to) std::memmove(output + to * bytes, output + from * bytes, share.kept * bytes);
      from += share_rows;
      to += share.kept;
    }
  }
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

Outcome run_in_shares(const Work& work) {
  const std::uint64_t rows = work.execution.rows;
  const std::uint64_t share_rows = rows_in_share(work);
  std::vector<Share> shares(divide_up(rows, share_rows));
  std::atomic<std::size_t> next{0};
  share_work(work.schedule.threads, [&](std::size_t thread) {
    try {
      Interpreter interpreter(work, thread);
      for (std::size_t i = next++; i < shares.size() && !work.cancelled; i = next++) {
        shares[i].kept = interpreter.run(i * share_rows, std::min(rows, (i + 1) * share_rows));
        shares[i].failures = interpreter.take_failures();
        shares[i].failed_rows = interpreter.take_failed_rows();
        // Every earlier share has been taken already, so the first failure will still be found.
        if (!work.skips_failures && !shares[i].failures.empty()) next = shares.size();
      }
    } catch (...) {
      next = shares.size();
      throw;
    }
  });
  Outcome outcome;
  outcome.failures = join_failures(shares);
  if (!work.skips_failures && !outcome.failures.empty()) {
    outcome.failures.resize(1);
    return outcome;
  }
  for (const Share& share : shares) {
    outcome.rows += share.kept;
    outcome.skipped += share.failed_rows;
  }
  if (outcome.rows != rows && !work.cancelled) close_gaps(work, share_rows, shares);
  return outcome;
}

}  // namespace safe_sycl::host
