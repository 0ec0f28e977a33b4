#include "execute.hpp"

#include <mutex>

#include "running_shares.hpp"
#include "shares.hpp"

namespace safe_sycl::host {

Outcome execute(const Execution& execution, std::span<const Region> regions,
                const std::atomic<bool>& cancelled) {
  Carry own;
  Carry& carry = execution.carry ? *execution.carry : own;
  const std::lock_guard lock(carry.in_use);
  carry.begin_batch(execution);
  Work work(execution, regions, carry, cancelled);
  if (carry.totals) carry.totals->expect_threads(work.schedule.threads);

  std::optional<Outcome> shared = run_running_shares(work, regions);
  Outcome outcome = shared ? std::move(*shared) : run_in_shares(work);
  if (cancelled || (!work.skips_failures && !outcome.failures.empty())) return outcome;
  if (execution.record.last == 0) {
    carry.allow_next_batch();
  } else if (carry.totals) {
    carry.totals->finish(execution.program, work.inputs_of(execution.segments.size() - 1), outcome);
    carry.totals.reset();
  }
  return outcome;
}

}  // namespace safe_sycl::host
