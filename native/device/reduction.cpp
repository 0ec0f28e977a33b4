// Launches the kernels of kernels/reduction.hpp, and merges what their work-groups found.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

#include "../engine/geometry.hpp"
#include "../engine/totals/families.hpp"
#include "../engine/totals/folds.hpp"
#include "../engine/wide_integers.hpp"
#include "single.hpp"

namespace safe_sycl::device {
namespace {

template <class Fold>
using Partials = std::span<counted_fold<Fold>>;

// What a total is made from.
struct Request {
  const Instruction& instruction;
  std::uint64_t count;          // of the rows that are not null
  std::uint64_t rows_per_item;  // the most that one work-item added
  std::byte* out;

  template <class State>
  [[nodiscard]] TotalState finish(const State& state) const {
    return finish_total(state, instruction, count, out);
  }
};

template <class Fold>
  requires requires { Fold::digits; }
std::optional<TotalState> settle(const Partials<Fold>& partials, const Request& request) {
  Fold all;
  for (const auto& partial : partials) all.merge(partial.fold);
  raw::i512 total{0};
  for (int k = Fold::digits; k >= 0; --k)
    total = (total << 32) + resized<raw::i512>(raw::i128{all.words[k]});
  if (request.instruction.b != none) return request.finish(IntegerDot{total});
  return request.finish(IntegerSum{resized<raw::i256>(total)});
}

template <class T>
std::optional<TotalState> settle(const Partials<extremes<T>>& partials, const Request& request) {
  extremes<T> all;
  for (const auto& partial : partials) all.merge(partial.fold);
  return request.instruction.op == Op::min ? request.finish(Least<T>{all.least})
                                           : request.finish(Greatest<T>{all.greatest});
}

// The result is settled if both ends of the range that holds the exact total round to it.
template <class Fold>
  requires requires(Fold fold) { fold.doubt; }
std::optional<TotalState> settle(const Partials<Fold>& partials, const Request& request) {
  FloatSum least;
  double doubt = 0;
  using T = decltype(Fold{}.doubt);
  for (const auto& partial : partials) {
    const bounded_sum<T>& fold = partial.fold;
    for (const double part : {fold.sum, fold.lost, fold.rest}) {
      if (!is_finite(part)) return std::nullopt;
      least.add(part);
    }
    doubt += fold.doubt;
  }
  // `doubt` was itself added up with rounding, which can have made it smaller by this factor.
  constexpr double epsilon = std::numeric_limits<T>::epsilon();
  const double shrunk = 2 * std::exp(2 * epsilon * static_cast<double>(request.rows_per_item));
  const double bound = doubt == 0 ? 0 : std::nextafter(doubt * shrunk * (epsilon / 2), HUGE_VAL);
  if (!is_finite(bound)) return std::nullopt;
  FloatSum greatest = least;
  least.add(-bound);
  greatest.add(bound);
  std::array<std::byte, sizeof(double)> other{};
  const TotalState state = request.finish(least);
  const bool agree =
      state == finish_total(greatest, request.instruction, request.count, other.data()) &&
      std::memcmp(request.out, other.data(), result_bytes(request.instruction)) == 0;
  return agree ? std::optional(state) : std::nullopt;
}

template <class Fold>
std::optional<Outcome> reduce(const Single& single, const Piece& piece, Workspace& space) {
  const Program& program = space.program();
  const Instruction& first = program[single.main];
  const DeviceInfo& device = space.info();
  const std::uint64_t rows = space.execution().rows;
  const bool nvidia = space.on_nvidia();
  const std::uint64_t chunks = rows / chunk_length_for(nvidia, bytes_of(program[first.a].type));
  const std::uint64_t gpu_group_size = nvidia ? 512 : 256;
  const std::uint64_t group_size =
      std::bit_floor(std::min(device.is_gpu ? gpu_group_size : 8, device.max_group_size));
  const std::uint64_t groups =
      device.is_gpu ? std::clamp<std::uint64_t>(chunks >> 12, 1, 12 * device.compute_units)
                    : std::clamp<std::uint64_t>(chunks >> 16, 1, 8 * device.compute_units);

  const Array found = space.temporary(groups * sizeof(counted_fold<Fold>));
  Call call = space.call(single.kernel);
  call.scalar("count", rows).array("a", space.input(piece, program[first.a].column));
  if (first.b != none) call.array("b", space.input(piece, program[first.b].column));
  call.array("validity", space.input(piece, single.validity()))
      .scalar("masked", single.masked() ? 1 : 0);
  call.array("partials", found).local("shared", group_size * sizeof(counted_fold<Fold>) / 8);
  call.launch(groups * group_size, group_size);
  const Partials<Fold> partials = space.download<counted_fold<Fold>>(found);
  Outcome outcome = finish(call, single, space, {first.a, first.b});
  if (!outcome.failures.empty()) return outcome;

  outcome.rows = 1;
  std::uint64_t count = rows;
  for (const auto& partial : partials) count -= partial.nulls;
  for (const Instruction& instruction : program.code()) {
    if (!is_total(instruction.op)) continue;
    host::Pages value(result_bytes(instruction));
    const std::optional<TotalState> state =
        settle(partials, {instruction, count, divide_up(rows, groups * group_size), value.data()});
    if (!state) return std::nullopt;
    outcome.totals.push_back({std::move(value), {static_cast<std::uint8_t>(*state)}});
  }
  return outcome;
}

}  // namespace

std::optional<Outcome> run_reduction(const Single& single, const Piece& piece, Workspace& space) {
  const Instruction& first = space.program()[single.main];
  return with_type(space.program()[first.a].type, [&]<class T>(T /*type*/) {
    if (single.kernel.starts_with("extremes_")) return reduce<extremes<T>>(single, piece, space);
    return first.b != none ? reduce<dot<T>>(single, piece, space)
                           : reduce<sum<T>>(single, piece, space);
  });
}

}  // namespace safe_sycl::device
